// The promised rate on absent keys that are near misses of stored ones.
//
// A change that a hash never notices would vanish in a mean over thousands of changes. So all are
// judged together while their hits are counted, and then the most suspect are judged one by one.
// That second test takes fresh keys and instances, so the choice of suspects does not bias it.
#include <algorithm>
#include <numeric>

#include "wilt/base/text.h"
#include "wilt/checking/keys/key_set.h"
#include "wilt/checking/keys/near_misses.h"
#include "wilt/checking/keys/unicode.h"
#include "wilt/checking/rates.h"
#include "wilt/checking/transcript.h"
#include "wilt/properties/checks.h"

namespace wilt {
namespace {

constexpr Setting kSetting{256, 0.003};
constexpr char kAscii = 0x7f;
constexpr size_t kSuspects = 3;
constexpr uint64_t kHitsOfASuspect = 2;
// A fault that only one seed in twenty has escapes this many filters with a chance of 0.03%. Long
// keys are dear, and get fewer.
constexpr uint64_t kFilters = 160, kFiltersOfLongKeys = 48;

class NearMissTest {
 public:
  explicit NearMissTest(std::vector<NearMiss> misses)
      : misses_(std::move(misses)), hits_(misses_.size()) {}

  RateCase rate_case(Setting setting, uint64_t filters) {
    const FilterMaker make = [this](Context& context, Setting wanted) -> Ask {
      // Which keys are stored depends on how many are asked, so each call has a filter of its own.
      return std::bind_front(&NearMissTest::ask_fresh_filter, this, std::ref(context), wanted);
    };
    const std::string keys = misses_.size() > 1 ? "near misses"
                                                : fmt::format("{}-byte keys with {}",
                                                              misses_[0].length, misses_[0].name);
    Conditions conditions = {Condition::structured_keys};
    if (!misses_[0].ending.empty()) conditions.insert(Condition::unicode);
    return {setting, make, conditions, keys, filters};
  }

  // The changes with the most hits.
  std::vector<NearMiss> suspects() const {
    std::vector<size_t> order(misses_.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(),
                     [this](size_t a, size_t b) { return hits_[a] > hits_[b]; });
    std::vector<NearMiss> found;
    for (const size_t i : order) {
      if (found.size() < kSuspects && hits_[i] >= kHitsOfASuspect) found.push_back(misses_[i]);
    }
    return found;
  }

 private:
  struct Origin {
    size_t miss, stored_key;
  };

  HitCount ask_fresh_filter(Context& context, Setting setting, uint64_t queries) {
    // Each round changes one new key of each length, while there is room for them.
    const size_t rounds = (queries + misses_.size() - 1) / misses_.size();
    KeySet stored;
    KeyList absent;
    std::vector<Origin> origins;
    std::string key, stem;
    const bool is_text = context.traits().takes_text();
    for (size_t round = 0; round < rounds && stored.size() < setting.capacity; ++round) {
      size_t base = 0;
      for (size_t i = 0; i < misses_.size(); ++i) {
        if (i == 0 || misses_[i].length != misses_[i - 1].length ||
            misses_[i].ending != misses_[i - 1].ending) {
          if (stored.size() == setting.capacity) break;
          stem = context.random.bytes(misses_[i].length);
          for (size_t at = 0; is_text && at < stem.size(); ++at) stem[at] &= kAscii;
          base = stored.add(stem + misses_[i].ending);
        }
        misses_[i].apply(key.assign(stored.list()[base]));
        if (is_text && misses_[i].ending.empty()) key = from_latin1(key);
        absent.push_back(key);
        origins.push_back({i, base});
      }
    }
    // Narrow keys can coincide, so all go through the set.
    SampleFilter filter(context, setting);
    while (stored.size() < setting.capacity) stored.insert(filter.ordinary_keys().next(1)[0]);
    filter.add(stored.list());
    filter.seal();

    const std::vector<uint8_t> answers = filter.filter().answers(absent);
    HitCount count{.queries = absent.size()};
    for (size_t i = 0; i < absent.size(); ++i) {
      if (answers[i] == 0) continue;
      if (stored.contains(absent[i])) {
        --count.queries;
        continue;
      }
      ++count.hits;
      ++hits_[origins[i].miss];
      if (misses_.size() > 1) continue;
      context.note_case(fmt::format("stored  {}\ngot yes {}",
                                    show_key(stored.list()[origins[i].stored_key]),
                                    show_key(absent[i])));
    }
    return count;
  }

  std::vector<NearMiss> misses_;  // those of one length are together
  std::vector<uint64_t> hits_;
};

Outcome judge(std::vector<NearMiss> (*list)(size_t key_size), uint64_t filters, Context& context) {
  const std::vector<NearMiss> misses = list(context.traits().key_size);
  skip_unless(!misses.empty(), "the target takes none of this check's keys");
  const Setting setting = nearest_setting(context, kSetting);
  const double alpha = context.alpha / (1 + kSuspects);
  if (context.deep) filters *= kDeepFactor;

  // One attempt, since the suspects follow from what the first test counted.
  return context.attempt([&] {
    NearMissTest together(misses);
    Outcome pooled = judge_rate(context, together.rate_case(setting, filters), alpha);
    for (const NearMiss& suspect : together.suspects()) {
      NearMissTest alone({suspect});
      Outcome outcome = judge_rate(context, alone.rate_case(setting, filters), alpha);
      if (outcome.status == Status::fail) return outcome;
    }
    if (pooled.status == Status::pass) {
      pooled.summary = fmt::format("{}; {}", counted(misses.size(), "change"), pooled.summary);
    }
    return pooled;
  });
}

Outcome on_text(Context& context) {
  skip_unless(context.traits().takes_text(), "the filter takes any bytes");
  return judge(changed_characters, kFilters, context);
}

}  // namespace

std::vector<Check> near_checks() {
  const Fault weak_hash{Symptom::rate, {Condition::structured_keys}};
  return {
      {.id = "near.bits",
       .claim = "Flipping any one bit of a stored key gives an absent key",
       .cause =
           "The hash skips a bit, a tail, or what follows a zero byte; perhaps for some seeds only",
       .finds = weak_hash,
       .run = std::bind_front(judge, flipped_bits, kFilters),
       .work = 2},
      {.id = "near.long",
       .claim = "A change anywhere in a key of up to 66,000 bytes gives an absent key",
       .cause = "Long keys are cut short or sampled",
       .finds = weak_hash,
       .run = std::bind_front(judge, flipped_in_long_keys, kFiltersOfLongKeys),
       .work = 2},
      {.id = "near.padding",
       .claim = "Keys that differ only in padding or length are told apart",
       .cause = "The key is read as a number or trimmed, or its length is not hashed",
       .finds = weak_hash,
       .run = std::bind_front(judge, paddings, kFilters)},
      {.id = "near.rearranged",
       .claim = "Keys whose parts are swapped, or changed in pairs, are told apart",
       .cause = "Words are combined by XOR or addition before they are mixed",
       .finds = weak_hash,
       .run = std::bind_front(judge, rearrangements, kFilters)},
      {.id = "near.text",
       .claim = "A filter of text tells apart keys that differ in one character, from any plane",
       .cause = "Characters are cut to 8 or 16 bits, replaced or normalised: hash the bytes of the "
                "UTF-8",
       .finds = {Symptom::rate, {Condition::structured_keys, Condition::unicode}},
       .run = on_text},
  };
}

}  // namespace wilt
