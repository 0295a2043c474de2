#include "wilt/attacks/harness.h"

#include <algorithm>
#include <cmath>
#include <ctime>
#include <set>
#include <utility>

#include "wilt/attacks/secrecy/seeding.h"
#include "wilt/base/text.h"
#include "wilt/checking/keys/key_set.h"
#include "wilt/checking/rates.h"
#include "wilt/checking/transcript.h"

namespace wilt {
namespace {

// Enough to see so many false positives, or else `most`.
uint64_t queries_for(double hits, double rate, uint64_t most) {
  return rate * most > hits ? hits / rate : most;
}

// One attack on one target. Both `wilt attack` and the audit go through this.
class Experiment {
 public:
  Experiment(Target& target, const Goal& goal, const Seed& known_seed, Random& random)
      : attacker(target, goal, known_seed, random), live(target, goal, random) {}

  Attacker attacker;
  LiveFilters live;
  Plan plan;

  // Each asks a new live filter: the plan's queries, or if it has none, `fresh` fresh keys.
  HitCount with_known_seed(uint64_t fresh) {
    return live.ask(plan.inserted, attacker.seed, plan.queries, fresh);
  }
  HitCount with_secret_seed(uint64_t fresh) {
    return live.ask(plan.inserted, draw_seed(attacker.random), plan.queries, fresh);
  }

  bool raises_whole_rate() const { return plan.queries.empty(); }
  bool shows_in_the_bits() const { return raises_whole_rate() || plan.block; }

  Figures figures(uint64_t fresh) {
    Figures figures;
    if (shows_in_the_bits()) add_fills(figures);
    if (raises_whole_rate()) add_damage_by_budget(figures, fresh);
    return figures;
  }

 private:
  void add_fills(Figures& figures) {
    Locator* const locator = attacker.locator();
    if (locator == nullptr || !locator->place_is_fixed) return;
    BlockFills honest = locator->fills(live.contents({}));
    figures.block_bits = honest.width;
    figures.honest_fills = std::move(honest.set_bits);
    figures.chosen_fills = locator->fills(live.contents(plan.inserted)).set_bits;
  }

  // With none of the keys, with 1% of the capacity, with larger parts, and with all.
  void add_damage_by_budget(Figures& figures, uint64_t fresh) {
    constexpr uint64_t kLargeFilter = 1'000'000;  // past this, each further filter takes seconds
    const uint64_t all = plan.inserted.size();
    std::set<uint64_t> budgets = {0, std::min(attacker.capacity() / 100, all), all};
    if (attacker.capacity() <= kLargeFilter) {
      budgets.insert({all / 10, all / 4, all / 2, all * 3 / 4});
    }
    for (const uint64_t budget : budgets) {
      figures.budgets.push_back(budget);
      figures.damage.push_back(
          live.ask(plan.inserted.view().slice(0, budget), attacker.seed, {}, fresh).rate());
    }
  }
};

// A few queries say little of one filter, and a small filter little of the others. So a rate is
// measured on as many filters as a fixed number of inserts pays for.
uint64_t filters_to_measure(const Experiment& experiment) {
  constexpr uint64_t kQuickInserts = 50'000, kCostlyInserts = 400'000, kCheapInserts = 3'000'000;
  constexpr uint64_t kMostFilters = 64;
  const Attacker& attacker = experiment.attacker;
  const bool costly = experiment.raises_whole_rate() || attacker.target.traits().built_once();
  const uint64_t inserts = attacker.effort(kQuickInserts, costly ? kCostlyInserts : kCheapInserts);
  return std::clamp<uint64_t>(inserts / attacker.capacity(), 1, kMostFilters);
}

// The chosen keys are independent of a secret seed, so to a sound keyed filter they are ordinary
// keys, and the control is an ordinary rate test.
RateResult judge_control(Experiment& experiment, double baseline, double alpha) {
  // A lower rate would take too many queries to confirm, and an attack that works goes far past it.
  constexpr double kLowestRate = 1e-4;
  // Nor can n queries tell rates under 1 / n apart. One query can still tell a half from all.
  const size_t queries = experiment.plan.queries.size();
  const double lowest = queries == 0 ? kLowestRate : 1.0 / std::max<size_t>(queries, 2);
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
  LiveFilters(transcript.target(), experiment.attacker.goal, context.random)
      .ask(plan.inserted, draw_seed(context.random), plan.queries, kFreshQueries);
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
  const HitCount leaked = experiment.with_known_seed(fresh);
  if (!hurts(leaked, baseline)) {
    return skipped(Reason::not_applicable,
                   "the attack failed even with the seed known, which shows nothing about safety");
  }
  Outcome outcome =
      exposed(fmt::format("{} of {} answer yes if the seed leaks; {} while it is secret",
                          percent(leaked.rate()), attack.measured_on, percent(control)));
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

  Experiment experiment(context.target, goal, draw_seed(context.random), context.random);
  experiment.plan = skipping_on_violation([&] { return attack.prepare(experiment.attacker); });
  const double promise = own_rate(context, goal.setting).most();
  const double baseline =
      std::max(experiment.live.baseline(), can_be_broken(promise) ? promise : 0);
  const RateResult control = judge_control(experiment, baseline, context.alpha);

  Outcome outcome = passed(attack.pass_summary);
  if (control.decision == Decision::broken) {
    outcome = failed(attack.diagnosis.fault,
                     fmt::format("{} of {} answer yes, whatever the seed, against {}",
                                 percent(control.rate()), attack.measured_on, percent(baseline)),
                     transcribe(attack, experiment, context));
    outcome.figures = experiment.figures(kFreshQueries);
  } else if (control.decision == Decision::undecided) {
    outcome = outcome_of(control, "with the seed secret");
  } else if (can_leak) {
    outcome = skipping_on_violation(
        [&] { return judge_leak(attack, experiment, baseline, control.rate(), kFreshQueries); });
  }
  outcome.rate = {control.rate(), baseline};
  return outcome;
}

}  // namespace

LiveFilters::LiveFilters(Target& target, const Goal& goal, Random& random)
    : target_(target), goal_(goal), random_(random), ordinary_(target.traits(), random) {}

KeyList LiveFilters::with_users_keys(Keys chosen, Keys queries) const {
  KeyList keys(chosen);
  if (goal_.ordinary.empty()) return keys;
  KeySet taken(chosen);
  for (size_t i = 0; i < queries.size(); ++i) taken.insert(queries[i]);
  for (size_t i = 0; i < goal_.ordinary.size() && keys.size() < goal_.setting.capacity; ++i) {
    if (!taken.contains(goal_.ordinary[i])) keys.push_back(goal_.ordinary[i]);
  }
  return keys;
}

KeyList LiveFilters::contents(Keys chosen, Keys queries) {
  const uint64_t capacity = goal_.setting.capacity;
  KeyList keys = with_users_keys(chosen, queries);
  while (keys.size() < capacity) {
    keys.append(ordinary_.next(std::min<uint64_t>(kBatchKeys, capacity - keys.size())));
  }
  return keys;
}

SampleFilter LiveFilters::build(Keys chosen, const Seed& seed, Keys queries) {
  return SampleFilter(target_, goal_.setting, seed, ordinary_)
      .fill(with_users_keys(chosen, queries));
}

HitCount LiveFilters::ask(Keys chosen, const Seed& seed, Keys queries, uint64_t fresh) {
  SampleFilter filter = build(chosen, seed, queries);
  return queries.empty() ? filter.ask_ordinary(fresh) : filter.ask(queries);
}

double LiveFilters::baseline() {
  constexpr uint64_t kHits = 200, kMostQueries = 200'000;  // 200 hits give the rate to 7%
  SampleFilter filter = build({}, draw_seed(random_), {});
  const double promise = can_be_broken(filter.promise()) ? filter.promise() : 0;
  const double seen = filter.ask_ordinary(queries_for(kHits, promise, kMostQueries)).rate();
  // Without a promise there is only this one sample, of a filter that may have been lucky.
  constexpr double kLuck = 1.5, kMissedHits = 30;
  const double allowed = promise > 0 ? promise : kLuck * seen + kMissedHits / kMostQueries;
  // Keys from different sources coincide this often, if they are narrow.
  const size_t size = target_.traits().key_size;
  const double overlap = size == 0 ? 0 : goal_.setting.capacity / std::pow(256.0, size);
  return std::max(allowed, seen) + overlap;
}

bool hurts(HitCount sample, double baseline) {
  constexpr double kAlpha = 1e-3;  // this decides words, and never fails an audit
  const auto once = [&](uint64_t) { return std::exchange(sample, {0, 0}); };
  return judge_instance({baseline, kAlpha}, once).decision == Decision::broken;
}

Damage measure_attack(const Attack& attack, Target& target, const Goal& goal, const Seed& seed,
                      Random& random) {
  Experiment experiment(target, goal, seed, random);
  Attacker& attacker = experiment.attacker;
  const Plan& plan = experiment.plan;
  attacker.empty_copy();  // a refused setting is the first thing to report
  Damage damage;
  const std::clock_t start = std::clock();
  experiment.plan = attack.prepare(attacker);
  damage.seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  if (experiment.shows_in_the_bits() && attacker.locator() != nullptr) {
    damage.layout = attacker.locator()->layout;
  }

  // So many hits give the honest rate to 3%, or to 1.6%.
  constexpr uint64_t kQuickHits = 1000, kThoroughHits = 4000, kMostQueries = 20'000'000;
  damage.baseline = experiment.live.baseline();
  const uint64_t fresh =
      queries_for(attacker.effort(kQuickHits, kThoroughHits), damage.baseline, kMostQueries);
  const uint64_t filters = filters_to_measure(experiment), fresh_each = fresh / filters + 1;
  // Keys that were chosen for the user's contents answer yes there even with nothing inserted, so
  // their honest rate is that among random contents.
  const Goal random_contents{goal.setting};
  LiveFilters unrelated(target, random_contents, random);
  LiveFilters& honest =
      attack.needs == Attack::Needs::seed_and_contents ? unrelated : experiment.live;
  for (uint64_t i = 0; i < filters; ++i) {
    damage.honest += honest.ask({}, seed, plan.queries, fresh_each);
    damage.attacked += experiment.with_known_seed(fresh_each);
    damage.control += experiment.with_secret_seed(fresh_each);
  }

  damage.figures = experiment.figures(fresh / 2);
  if (!damage.figures.damage.empty()) {
    damage.figures.damage.front() = damage.honest.rate();
    damage.figures.damage.back() = damage.attacked.rate();
  }
  damage.plan = std::move(experiment.plan);
  if (!hurts(damage.attacked, damage.baseline) && attacker.seeds_itself()) {
    damage.plan.notes.push_back(fmt::format("The seed was never known: {}.", kOwnSeed));
  }
  if (damage.plan.ceiling && hurts(damage.attacked, *damage.plan.ceiling)) {
    damage.plan.notes.emplace_back("The ceiling assumes independent probes, which these are not.");
  }
  return damage;
}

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
