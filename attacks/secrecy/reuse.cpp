// observer.reuse and observer.rollback: an adversary who never learns the seed, but reads the
// answers of one live filter. If it can be emptied and still hash alike, it is their own copy.
#include "wilt/attacks/live_filters.h"
#include "wilt/attacks/search/pollution_by_answers.h"
#include "wilt/attacks/secrecy/checks.h"
#include "wilt/attacks/secrecy/seeding.h"
#include "wilt/base/text.h"
#include "wilt/checking/rates.h"
#include "wilt/checking/transcript.h"

namespace wilt {
namespace {

// One live filter, which every `create` empties in the given way and hands out again.
class Reused final : public Target {
 public:
  Reused(Context& context, Setting setting, Operation emptied_by)
      : live_(context, setting), emptied_by_(emptied_by) {
    traits_.promises = context.traits().promises & (WILT_SLOTS | WILT_GROWS | WILT_TEXT);
    traits_.key_size = context.traits().key_size;
    if (emptied_by != Operation::load) return;
    saved_empty_ = live_.filter().saved();
    traits_.promises |= WILT_SLOTS;  // a loaded filter may stop short of its capacity too
  }

  const Traits& traits() const override { return traits_; }

  std::unique_ptr<Instance> create(Setting, const Seed&) override {
    if (emptied_by_ == Operation::clear) live_.filter().clear();
    if (emptied_by_ == Operation::load) live_.load(saved_empty_);
    for (size_t i = 0; i < to_remove_.size(); ++i) live_.filter().remove(to_remove_[i]);
    to_remove_.clear();
    return std::make_unique<Use>(*this);
  }

 private:
  class Use final : public Instance {
   public:
    explicit Use(Reused& owner) : owner_(owner) {}

    size_t insert(Keys keys) override {
      const size_t stored = owner_.live_.filter().insert(keys);
      if (owner_.emptied_by_ == Operation::remove) owner_.to_remove_.append(keys.slice(0, stored));
      return stored;
    }
    void contains(Keys keys, uint8_t* answers) override {
      owner_.live_.filter().contains(keys, answers);
    }

   private:
    Reused& owner_;
  };

  SampleFilter live_;
  Operation emptied_by_;
  Traits traits_;
  std::string saved_empty_;
  KeyList to_remove_;
};

// Whether the same keys ever get the same false positives again, in a few uses of one filter.
bool hashes_alike_again(Context& context, Target& reused, SampleSize size) {
  constexpr size_t kUses = 5;
  const FalsePositiveSampler sampler(reused, size, context.random);
  std::vector<FalsePositives> uses;
  while (uses.size() < kUses) {
    FalsePositives hits = sampler.of(Seed::known({}));
    skip_unless(sampler.can_compare(hits), "false positives are too rare to compare two uses by");
    for (const FalsePositives& earlier : uses) {
      if (sampler.are_alike(earlier, hits)) return true;
    }
    uses.push_back(std::move(hits));
  }
  return false;
}

struct Gain {
  KeyList keys;
  RateResult result;
};

// If each use has a hash of its own, the chosen keys are ordinary ones to the later uses, and this
// is an ordinary test of the rate.
Gain pollute_across_uses(Context& context, Operation emptied_by) {
  constexpr uint64_t kMostUses = 400, kMoreQueries = 8;
  constexpr double kLowestRate = 1e-4;  // a lower one would take too many queries to confirm
  const Goal goal{.setting = nearest_setting(context, kAttackSetting), .thorough = false};
  const double baseline = std::max({LiveFilters(context.target, goal, context.random).baseline(),
                                    own_rate(context, goal.setting).most(), kLowestRate});
  Reused reused(context, goal.setting, emptied_by);
  Attacker attacker(reused, goal, Seed::known({}), context.random);
  Gain gain{pollute_by_answers(attacker)};
  gain.result =
      judge_mean({.promise = baseline, .alpha = context.alpha, .most_instances = kMostUses},
                 [&](uint64_t queries) {
                   return attacker.full_copy(gain.keys).ask_ordinary(kMoreQueries * queries);
                 });
  return gain;
}

// Returns the size of sample that shows the filter's hash.
SampleSize skip_without_a_secret(Context& context) {
  skip_unless(!context.traits().built_once(), "the filter is build-once");
  const SampleSize size = sample_size_for(context);
  const Seeding seeding = find_seeding(context, {context.target, size, context.random});
  skip_unless(seeding != Seeding::fixed, "the filter has no secret: see seed.ignored");
  return size;
}

Fault reused_hash_fault() { return {Symptom::weak_secret, {Condition::clear}}; }

Outcome across_clear(Context& context) {
  skip_without(context, Operation::clear);
  const SampleSize size = skip_without_a_secret(context);
  // A clear may change some of the hash and keep enough, such as the choice of block.
  const Gain gain = pollute_across_uses(context, Operation::clear);
  if (gain.result.decision != Decision::broken) {
    Reused reused(context, size.setting, Operation::clear);
    return hashes_alike_again(context, reused, size)
               ? exposed("clearing keeps the hash, though this adversary could not raise the rate")
               : passed(
                     "after each clear, the same keys have other false positives, and the rate "
                     "stays");
  }
  Outcome outcome = failed(
      reused_hash_fault(),
      fmt::format("keys chosen from its answers before a clear give {} after it, against {}",
                  percent(gain.result.rate()), percent(gain.result.promise)),
      spell(nearest_setting(context, kAttackSetting)) +
          ", and fill it with any keys\nten times over: collect false positives for 60% of its "
          "capacity, clear it, insert those, and fill it up with any keys\nthe rate on fresh keys "
          "rises");
  outcome.rate = {gain.result.rate(), gain.result.promise};
  return outcome;
}

// No filter can change its hash and keep its keys, so this is never a finding.
Outcome across_rollback(Context& context) {
  const Traits& traits = context.traits();
  const bool reloads = traits.has(Operation::save) && traits.has(Operation::load);
  skip_unless(reloads || traits.has(Operation::remove), "needs a way to load, or to remove");
  skip_without_a_secret(context);
  const Gain gain = pollute_across_uses(context, reloads ? Operation::load : Operation::remove);
  skip_unless(gain.result.decision == Decision::broken,
              "the adversary could not raise the rate, which shows nothing about safety");
  return exposed(fmt::format("{} of fresh keys answer yes, against {}, if outsiders can {}",
                             percent(gain.result.rate()), percent(gain.result.promise),
                             reloads ? "have an earlier save loaded" : "remove their keys again"));
}

}  // namespace

std::vector<Check> reuse_checks() {
  return {
      {.id = "observer.reuse",
       .claim = "An adversary who reads answers gains nothing across a clear",
       .cause = "A cleared filter hashes as before, or picks the same blocks: change a salt of the "
                "whole hash, or the seed, each time",
       .finds = reused_hash_fault(),
       .run = across_clear,
       .threat = Threat::observer},
      {.id = "observer.rollback",
       .claim = "Such an adversary gains nothing by removing their keys, or by an earlier save",
       .cause = "No filter resists this: limit what outsiders may undo, or rebuild with a new seed",
       .run = across_rollback,
       .work = 2,
       .threat = Threat::observer},
  };
}

}  // namespace wilt
