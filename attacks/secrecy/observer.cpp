// observer.*: what an adversary gains by reading saved bytes and answers.
#include "wilt/attacks/secrecy/checks.h"
#include "wilt/attacks/secrecy/seeding.h"
#include "wilt/base/text.h"

namespace wilt {
namespace {

Fault saved_seed_fault() { return {Symptom::weak_secret, {Condition::saved_seed}}; }

// The offset of either half, in either byte order, raw or in hex.
std::optional<size_t> find_seed(std::string_view saved, const Seed& seed) {
  for (const uint64_t word : {seed.half(0), seed.half(1)}) {
    const std::string half(bytes_of(word)), reversed(half.rbegin(), half.rend());
    for (const std::string& form : {half, reversed, to_hex(half), to_hex(reversed)}) {
      if (const size_t at = saved.find(form); at != std::string::npos) return at;
    }
  }
  return std::nullopt;
}

Outcome saved_seed(Context& context) {
  skip_without(context, Operation::save);
  const FalsePositiveSampler sampler = sampler_for(context);
  const Seeding seeding = find_seeding(context, sampler);
  skip_if_per_process(context, seeding);
  skip_unless(seeding != Seeding::fixed, "the filter has no secret: see seed.ignored");

  const Seed seed = draw_seed(context.random), other = draw_seed(context.random);
  SampleFilter live = sampler.build(seed);
  const std::string saved = live.filter().saved();
  if (const std::optional<size_t> at = find_seed(saved, seed)) {
    return failed(saved_seed_fault(),
                  fmt::format("the saved bytes hold the seed, at offset {}", *at),
                  sampler.transcribe({seed}, {}) + "\nsave(f1), and look for the seed in it");
  }
  skip_unless(
      context.traits().has(Operation::load),
      fmt::format("the seed is not there in plain form, and without {} no other can be tried",
                  context.traits().function_name(Operation::load)));
  if (const auto copy = context.target.load(saved, other)) {
    const FalsePositives hits = sampler.of(live.filter());
    skip_unless(sampler.can_compare(hits), "false positives are too rare to compare a copy by");
    if (sampler.are_alike(hits, sampler.of(*copy))) {
      return failed(saved_seed_fault(), "the saved bytes load into an exact copy without the seed",
                    fmt::format("{}\nsave(f1)\nf2 = load(the bytes last saved, seed {})\nask f1 "
                                "and f2 any absent keys: the same ones answer yes",
                                sampler.transcribe({seed}, {}), other.to_hex()));
    }
  }
  return passed("the saved bytes neither show the seed nor work without it");
}

Outcome replay(Context& context) {
  constexpr size_t kHitsWanted = 64, kMostBatches = 1000;  // some are met even at a rate of 10^-6
  SampleFilter live = SampleFilter(context, nearest_setting(context, kAttackSetting)).fill();
  KeyList observed;
  for (size_t batch = 0; batch < kMostBatches && observed.size() < kHitsWanted; ++batch) {
    observed.append(live.answering(true, live.ordinary_keys().next(kBatchKeys)));
  }
  skip_unless(!observed.empty(), "no false positive was observed");
  const HitCount again = live.ask(observed);
  const std::string summary =
      fmt::format("{} of {} observed false positives answer yes again", again.hits, again.queries);
  return 2 * again.hits > again.queries ? exposed(summary) : passed(summary);
}

}  // namespace

std::vector<Check> observer_checks() {
  return {
      {.id = "observer.seed",
       .claim = "The saved bytes neither show the seed nor load into a copy without it",
       .cause = "The seed is saved with the filter: keep it apart, and ask for it when loading",
       .finds = saved_seed_fault(),
       .run = saved_seed,
       .threat = Threat::observer},
      {.id = "observer.replay",
       .claim = "A false positive that was observed does not answer yes again",
       .cause = "No static filter resists this: cache what was found absent, or rebuild with a "
                "new seed",
       .run = replay,
       .threat = Threat::observer},
  };
}

}  // namespace wilt
