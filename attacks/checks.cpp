// Each attack as a check. Its keys are independent of a secret seed, so on a sound keyed filter
// they are ordinary keys, and the control is an ordinary rate test.
#include "wilt/attacks/checks.h"

#include <algorithm>

#include "wilt/attacks/harness.h"
#include "wilt/attacks/seeding.h"
#include "wilt/base/text.h"

namespace wilt {
namespace {

constexpr uint64_t kFreshQueries = 20'000;

std::string example_of(const Attack& attack, const Plan& plan, const Goal& goal) {
  const KeyList chosen = attack.chosen(plan);
  return fmt::format("{} keys for a filter of {}, found by {}; the first is {}",
                     grouped(chosen.size()), describe(goal.setting), describe(plan.rung),
                     chosen.empty() ? "none" : show_key(chosen[0]));
}

// A set of n queries cannot tell rates under 1 / n apart, and need not: a working attack on chosen
// queries takes most of them.
RateResult judge_control(Context& context, Arena& arena, const Plan& plan, double baseline) {
  const double resolution = plan.queries.empty() ? 0 : 1.0 / plan.queries.size();
  const RateTest test{.promise = std::max(baseline, std::min(resolution, 0.2)),
                      .alpha = context.alpha,
                      .most_instances = 400};
  return judge_mean(test, [&](uint64_t wanted) {
    return arena.ask(plan.inserted, draw_seed(context.random), plan.queries, 8 * wanted);
  });
}

// What breaks only under a known seed is no finding, so this must not end as a Violation.
template <class Work>
auto with_seed_known(Work work) try {
  return work();
} catch (const Violation& violation) {
  throw Skip(fmt::format("with the seed known, {}", violation.what()));
}

Outcome run_attack(const Attack& attack, Context& context) {
  const Goal goal{.setting = nearest_setting(context, kAttackSetting), .thorough = false};
  // Twins need no seed, so it does not matter where the seed comes from.
  const bool needs_seed = attack.chooses != Attack::both;
  const bool seeds_itself = needs_seed && find_seeding(context, {context.target, goal.setting,
                                                                 context.random}) == Seeding::own;
  skip_unless(!seeds_itself || attack.chooses == Attack::asks, kOwnSeed);

  Attacker attacker(context.target, goal, draw_seed(context.random), context.random);
  const Plan plan = with_seed_known([&] { return attack.prepare(attacker); });
  Arena arena(context.target, goal, context.random);
  const double baseline = arena.baseline();
  const auto figures = [&] { return draw_figures(attacker, plan, arena, kFreshQueries); };
  const RateResult control = judge_control(context, arena, plan, baseline);
  if (control.decision == Decision::broken) {
    Outcome outcome =
        failed({Symptom::weak_secret,
                fmt::format("{} of {} answer yes, whatever the seed, against {}",
                            percent(control.rate()), attack.queries, percent(baseline)),
                example_of(attack, plan, goal)});
    outcome.figures = figures();
    return outcome;
  }
  skip_unless(control.decision == Decision::kept, "the control reached no verdict");
  if (!needs_seed) return {Status::pass, "no known family collides; others may exist"};
  if (seeds_itself) return {Status::pass, "a copy's false positives do not carry over"};

  const HitCount leaked = with_seed_known(
      [&] { return arena.ask(plan.inserted, attacker.seed, plan.queries, kFreshQueries); });
  skip_unless(hurts(leaked, baseline),
              "the attack failed even with the seed known, which shows nothing about safety");
  return {.status = Status::exposed,
          .summary = fmt::format("{} of {} answer yes if the seed leaks; {} while it is secret",
                                 percent(leaked.rate()), attack.queries, percent(control.rate())),
          .figures = with_seed_known(figures)};
}

}  // namespace

std::vector<Check> attack_checks() {
  std::vector<Check> checks;
  for (const Attack& attack : attacks()) {
    const bool twins = attack.chooses == Attack::both;
    checks.push_back(
        {.id = "attack." + attack.name,
         .claim =
             fmt::format("Keys chosen on a copy to {} do not hurt a live instance", attack.aim),
         .cause = twins ? "The hash has collisions that no seed prevents: use SipHash or AES"
                        : "Anyone can run the same hash. If outsiders choose keys, key it with a "
                          "secret, or put a keyed hash in front",
         .finds = {Symptom::weak_secret, twins ? Conditions{Condition::twins} : Conditions()},
         .run = [&attack](Context& context) { return run_attack(attack, context); },
         .threat = Threat::chosen_keys});
  }
  for (Check& check : seeding_checks()) checks.push_back(std::move(check));
  return checks;
}

}  // namespace wilt
