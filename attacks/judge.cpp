// An attack as a check of the audit: it fails if the control, with its secret seed, is hurt.
#include <algorithm>

#include "wilt/attacks/experiment.h"
#include "wilt/attacks/secrecy/seeding.h"
#include "wilt/base/text.h"
#include "wilt/checking/rates.h"
#include "wilt/checking/transcript.h"

namespace wilt {
namespace {

// The chosen keys are independent of a secret seed, so to a sound keyed filter they are ordinary
// keys, and the control is an ordinary rate test.
RateResult judge_control(Experiment& experiment, double baseline, double alpha) {
  // A lower rate would take too many queries to confirm, and an attack that works goes far past it.
  constexpr double kLowestRate = 1e-4;
  // Nor can n queries tell rates under 1 / n apart. One query can still tell a half from all.
  const size_t queries = experiment.plan.queries.size();
  const double lowest =
      experiment.raises_whole_rate() ? kLowestRate : 1.0 / std::max<size_t>(queries, 2);
  // A sound filter passes after about 50. Each is asked more than the test needs, since a query
  // costs far less than a filter.
  constexpr uint64_t kMostFilters = 400, kMoreQueries = 8;
  return judge_mean(
      {.promise = std::max(baseline, lowest), .alpha = alpha, .most_instances = kMostFilters},
      [&](uint64_t wanted) { return experiment.with_secret_seed(kMoreQueries * wanted); });
}

// The calls that make one live filter, and ask it.
std::string transcribe(const Attack& attack, const Experiment& experiment, Context& context) {
  constexpr uint64_t kFreshQueries = 1000;  // about ten of them answer yes without an attack
  const Plan& plan = experiment.plan;
  Transcript transcript(context.target);
  LiveFilters recorded(transcript.target(), experiment.attacker.goal, context.random);
  experiment.attack.harm_to(recorded, plan, draw_seed(context.random), kFreshQueries);
  return fmt::format("{}, chosen by {} under another seed:\n{}", counted(attack.count(plan), "key"),
                     describe(plan.method), transcript.text());
}

// What breaks only under a known seed is no finding, so this must not end as a Violation.
template <class Work>
auto skipping_on_violation(Work work) try {
  return work();
} catch (const Violation& violation) {
  throw Skip(fmt::format("with the seed known, {}", violation.what()));
}

// The control was not hurt. This shows what a leak of the seed would cost.
Outcome judge_leak(const Attack& attack, Experiment& experiment, double baseline, double control,
                   uint64_t fresh) {
  HitCount leaked;
  for (uint64_t i = experiment.plan.jam ? experiment.filters_to_measure() : 1; i > 0; --i) {
    leaked += experiment.with_known_seed(fresh);
  }
  if (!hurts(leaked, baseline)) {
    return skipped(Reason::not_applicable,
                   "the attack failed even with the seed known, which shows nothing about safety");
  }
  Outcome outcome = exposed(fmt::format("{} if the seed leaks; {} while it is secret",
                                        attack.describe_harm(leaked.rate()), percent(control)));
  outcome.figures = experiment.figures(fresh);
  return outcome;
}

Outcome judge_attack(const Attack& attack, Context& context) {
  constexpr uint64_t kFreshQueries = 20'000;  // these measure 1% to within a tenth of itself
  const Goal goal{.setting = nearest_setting(context, kAttackSetting), .thorough = false};
  bool can_leak = attack.needs != Attack::Needs::nothing;
  if (can_leak) {
    const Seeding seeding = find_seeding(context, sampler_for(context));
    skip_if_per_process(context, seeding);
    can_leak = copies_agree(seeding);
    skip_unless(can_leak || !attack.pass_summary.empty(), kOwnSeed);
  }

  Experiment experiment(attack, context.target, goal, draw_seed(context.random), context.random);
  experiment.plan = skipping_on_violation([&] { return attack.prepare(experiment.attacker); });
  const double promise = own_rate(context, goal.setting).most();
  const double baseline = std::max(experiment.baseline(), can_be_broken(promise) ? promise : 0);
  const RateResult control = judge_control(experiment, baseline, context.alpha);

  Outcome outcome = passed(attack.pass_summary);
  if (control.decision == Decision::broken) {
    outcome = failed(
        attack.diagnosis.fault,
        fmt::format("{}, whatever the seed, against {}", attack.describe_harm(control.rate()),
                    percent(attack.harm == nullptr ? baseline : 0)),
        transcribe(attack, experiment, context));
    outcome.figures = experiment.figures(kFreshQueries);
  } else if (control.decision == Decision::undecided) {
    outcome = outcome_of(control, "with the seed secret");
  } else if (can_leak) {
    outcome = skipping_on_violation(
        [&] { return judge_leak(attack, experiment, baseline, control.rate(), kFreshQueries); });
  }
  if (attack.harm == nullptr) outcome.rate = {control.rate(), baseline};
  return outcome;
}

}  // namespace

Check check_of(const Attack& attack) {
  return {.id = "attack." + attack.name,
          .claim = attack.claim,
          .cause = attack.diagnosis.cause,
          .finds = attack.diagnosis.fault,
          .run = [&attack](Context& context) { return judge_attack(attack, context); },
          .work = 3,
          .threat = Threat::chosen_keys};
}

}  // namespace wilt
