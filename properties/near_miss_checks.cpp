// The promised rate on absent keys that are near misses of stored ones.
//
// A change that a hash never notices would vanish in a mean over thousands of changes. So all are
// judged together while their hits are counted, and then the most suspect are judged one by one.
// That second test takes fresh keys and instances, so the choice of suspects does not bias it.
#include <algorithm>
#include <numeric>

#include "wilt/base/text.h"
#include "wilt/checking/keys/key_set.h"
#include "wilt/checking/rates.h"
#include "wilt/properties/checks.h"
#include "wilt/properties/near_misses.h"

namespace wilt {
namespace {

constexpr size_t kSuspects = 3;

struct Evidence {
  uint64_t hits = 0;
  std::string stored, absent;  // a pair that was confused
};

class NearMissTest {
 public:
  NearMissTest(Context& context, Setting setting, std::vector<NearMiss> misses)
      : context_(context),
        setting_(setting),
        misses_(std::move(misses)),
        evidence_(misses_.size()) {}

  RateResult judge(RateTest test) {
    return judge_mean(test, [this](uint64_t queries) { return ask_fresh_filter(queries); });
  }

  // The changes in falling order of their hits.
  std::vector<NearMiss> suspects() const {
    std::vector<NearMiss> found;
    for (const size_t i : ranking()) {
      if (found.size() < kSuspects && evidence_[i].hits >= 2) found.push_back(misses_[i]);
    }
    return found;
  }

  bool add_verdict(Verdicts& verdicts, const RateResult& result) const {
    const size_t worst = ranking().front();
    return verdicts.add(fmt::format("on {}-byte keys with {}{}", misses_[worst].length,
                                    misses_[worst].name, misses_.size() > 1 ? ", and others" : ""),
                        result,
                        fmt::format("stored  {}\ngot yes {}", show_key(evidence_[worst].stored),
                                    show_key(evidence_[worst].absent)));
  }

 private:
  std::vector<size_t> ranking() const {
    std::vector<size_t> order(misses_.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(),
                     [this](size_t a, size_t b) { return evidence_[a].hits > evidence_[b].hits; });
    return order;
  }

  Sample ask_fresh_filter(uint64_t queries) {
    Random& random = context_.random;
    const size_t rounds = std::clamp<size_t>(queries / misses_.size(), 1, setting_.capacity);

    // Each round changes one new key of each length, while there is room for them.
    KeySet bases;
    KeyList absent;
    std::vector<std::pair<size_t, size_t>> origins;  // of each absent key: its change and its base
    std::string key;
    for (size_t round = 0; round < rounds; ++round) {
      size_t base = 0;
      for (size_t i = 0; i < misses_.size(); ++i) {
        if (i == 0 || misses_[i].length != misses_[i - 1].length) {
          if (bases.size() == setting_.capacity) break;
          base = bases.add(random.bytes(misses_[i].length));
        }
        misses_[i].apply(key.assign(bases.list()[base]));
        absent.push_back(key);
        origins.emplace_back(i, base);
      }
    }
    const size_t key_size = context_.target.traits().key_size;
    while (bases.size() < setting_.capacity)
      bases.insert(random.bytes(key_size != 0 ? key_size : 8));

    Subject subject(context_.target, setting_, random.seed());
    subject.add(bases.list());
    subject.seal();
    const std::vector<uint8_t> answers = subject.filter().answers(absent);
    Sample sample{0, absent.size()};
    for (size_t i = 0; i < absent.size(); ++i) {
      if (answers[i] == 0) continue;
      if (bases.contains(absent[i])) {
        --sample.queries;
        continue;
      }
      ++sample.hits;
      Evidence& evidence = evidence_[origins[i].first];
      evidence = {evidence.hits + 1, std::string(bases.list()[origins[i].second]),
                  std::string(absent[i])};
    }
    return sample;
  }

  Context& context_;
  Setting setting_;
  std::vector<NearMiss> misses_;  // those of one length are together
  std::vector<Evidence> evidence_;
};

Outcome judge_near_misses(Context& context, const std::vector<NearMiss>& misses,
                          uint64_t instances) {
  skip_unless(!misses.empty(), "the target takes none of this check's keys");
  const Setting setting = nearest_setting(context, {256, 0.003});
  RateTest test{.promise = full_trial(context, setting).subject.promise(),
                .alpha = context.alpha / (1 + kSuspects),
                .least_instances = context.deep ? 10 * instances : instances};

  NearMissTest together(context, setting, misses);
  const RateResult pooled = together.judge(test);
  Verdicts verdicts;
  for (const NearMiss& suspect : together.suspects()) {
    NearMissTest alone(context, setting, {suspect});
    const RateResult result = alone.judge(test);
    if (result.verdict == Verdict::broken && alone.add_verdict(verdicts, result))
      return verdicts.outcome();
  }
  together.add_verdict(verdicts, pooled);
  Outcome outcome = verdicts.outcome();
  if (outcome.status == Status::pass)
    outcome.summary = fmt::format("{} changes; {}", grouped(misses.size()), outcome.summary);
  return outcome;
}

auto on(std::vector<NearMiss> (*misses)(size_t key_size), uint64_t instances) {
  return [=](Context& context) {
    return judge_near_misses(context, misses(context.target.traits().key_size), instances);
  };
}

}  // namespace

std::vector<Check> near_miss_checks() {
  return {
      {.id = "near.bits",
       .claim = "Flipping any one bit of a stored key gives an absent key",
       .cause =
           "The hash skips a bit, a tail, or what follows a zero byte; perhaps for some seeds only",
       .run = on(flipped_bits, 160)},
      {.id = "near.long",
       .claim = "A change anywhere in a key of up to 66,000 bytes gives an absent key",
       .cause = "Long keys are cut short or sampled",
       .run = on(flipped_in_long_keys, 48)},
      {.id = "near.padding",
       .claim = "Keys that differ only in padding or length are told apart",
       .cause = "The key is read as a number or trimmed, or its length is not hashed",
       .run = on(paddings, 160)},
      {.id = "near.rearranged",
       .claim = "Keys whose parts are swapped, or changed in pairs, are told apart",
       .cause = "Words are combined by XOR or addition before they are mixed",
       .run = on(rearrangements, 160)},
  };
}

}  // namespace wilt
