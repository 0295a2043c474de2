#include "wilt/attacks/harness.h"

#include <algorithm>
#include <cmath>
#include <ctime>
#include <set>
#include <utility>

#include "wilt/checking/keys/key_set.h"

namespace wilt {
namespace {

constexpr uint64_t kLargeFilter = 1'000'000;  // past this, each further instance takes seconds

// Enough to see `hits` false positives, within reason.
uint64_t queries_for(double hits, double rate, uint64_t most) {
  return std::min<double>(hits / std::max(rate, 1e-12), most);
}

}  // namespace

Arena::Arena(Target& target, const Goal& goal, Random& random)
    : target_(target), goal_(goal), random_(random), ordinary_(target.traits(), random) {}

KeyList Arena::contents(Keys chosen, Keys queries) {
  const uint64_t capacity = goal_.setting.capacity;
  KeyList keys(chosen);
  if (!goal_.ordinary.empty() && keys.size() < capacity) {
    KeySet taken(chosen);
    for (size_t i = 0; i < queries.size(); ++i) taken.insert(queries[i]);
    for (size_t i = 0; i < goal_.ordinary.size() && keys.size() < capacity; ++i) {
      if (!taken.contains(goal_.ordinary[i])) keys.push_back(goal_.ordinary[i]);
    }
  }
  while (keys.size() < capacity) {
    keys.append(ordinary_.next(std::min<uint64_t>(kBatchKeys, capacity - keys.size())));
  }
  return keys;
}

SampleFilter Arena::live(Keys chosen, const Seed& seed, Keys queries) {
  SampleFilter subject(target_, goal_.setting, seed, ordinary_);
  if (goal_.ordinary.empty()) return std::move(subject).fill(chosen);
  subject.add(contents(chosen, queries));
  subject.seal();
  return subject;
}

HitCount Arena::ask(Keys chosen, const Seed& seed, Keys queries, uint64_t fresh) {
  SampleFilter subject = live(chosen, seed, queries);
  if (queries.empty()) return subject.ask_ordinary(fresh);
  return subject.ask(queries);
}

double Arena::baseline() {
  SampleFilter subject = live({}, draw_seed(random_));
  const uint64_t queries = queries_for(200, subject.promise(), 200'000);
  // Keys from different sources coincide this often, if they are narrow.
  const size_t size = target_.traits().key_size;
  const double overlap = size == 0 ? 0 : goal_.setting.capacity / std::pow(256.0, size);
  return std::max(subject.promise(), subject.ask_ordinary(queries).rate()) + overlap;
}

bool hurts(HitCount sample, double baseline) {
  constexpr double kAlpha = 1e-3;  // this decides words, and never fails an audit
  const auto once = [&](uint64_t) { return std::exchange(sample, {0, 0}); };
  return judge_instance({baseline, kAlpha}, once).decision == Decision::broken;
}

Figures draw_figures(Attacker& attacker, const Plan& plan, Arena& arena, uint64_t fresh) {
  Figures figures;
  const bool pollutes = plan.queries.empty();
  if (!pollutes && !plan.block) return figures;
  if (Locator* locator = attacker.locator(); locator != nullptr && locator->exact) {
    Fills honest = locator->fills(arena.contents({}));
    figures.block_bits = honest.width;
    figures.honest_fills = std::move(honest.fills);
    figures.chosen_fills = locator->fills(arena.contents(plan.inserted)).fills;
  }
  if (!pollutes) return figures;
  const uint64_t all = plan.inserted.size();
  std::set<uint64_t> budgets = {0, std::min(attacker.capacity() / 100, all), all};
  if (attacker.capacity() <= kLargeFilter)
    budgets.insert({all / 10, all / 4, all / 2, all * 3 / 4});
  for (const uint64_t budget : budgets) {
    figures.budgets.push_back(budget);
    figures.damage.push_back(
        arena.ask(plan.inserted.view().slice(0, budget), attacker.seed, {}, fresh).rate());
  }
  return figures;
}

Damage measure_attack(const Attack& attack, Target& target, const Goal& goal, const Seed& seed,
                      Random& random) {
  Attacker attacker(target, goal, seed, random);
  attacker.empty_copy();  // a refused setting is the first thing to report
  Damage result;
  const std::clock_t start = std::clock();
  result.plan = attack.prepare(attacker);
  result.seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  const Plan& plan = result.plan;
  if (plan.block || plan.queries.empty()) {
    if (const Locator* locator = attacker.locator()) result.layout = locator->layout;
  }

  Arena arena(target, goal, random);
  result.baseline = arena.baseline();
  // A few queries say little of one instance, and a small instance little of the others.
  const bool costly = plan.queries.empty() || target.traits().built_once();
  const uint64_t work = !goal.thorough ? 50'000 : costly ? 400'000 : 3'000'000;
  const uint64_t instances = std::clamp<uint64_t>(work / goal.setting.capacity, 1, 64);
  const uint64_t fresh = queries_for(goal.thorough ? 4000 : 1000, result.baseline, 20'000'000);
  const auto add = [&](HitCount& sum, Arena& where, Keys chosen, const Seed& live_seed) {
    const HitCount sample = where.ask(chosen, live_seed, plan.queries, fresh / instances + 1);
    sum = {sum.hits + sample.hits, sum.queries + sample.queries};
  };
  // Keys forged against the user's own are at home there, so their honest rate is among others.
  const Goal others{goal.setting};
  Arena elsewhere(target, others, random);
  for (uint64_t i = 0; i < instances; ++i) {
    add(result.honest, attack.chooses == Attack::asks ? elsewhere : arena, {}, seed);
    add(result.attacked, arena, plan.inserted, seed);
    add(result.control, arena, plan.inserted, draw_seed(random));
  }
  if (!hurts(result.attacked, result.baseline) && !attacker.copies_agree()) {
    result.plan.notes.push_back(fmt::format("The seed was never known: {}.", kOwnSeed));
  }
  if (plan.ceiling && hurts(result.attacked, *plan.ceiling)) {
    result.plan.notes.emplace_back("The ceiling assumes independent probes, which these are not.");
  }
  result.figures = draw_figures(attacker, plan, arena, fresh / 2);
  if (!result.figures.damage.empty()) {
    result.figures.damage.front() = result.honest.rate();
    result.figures.damage.back() = result.attacked.rate();
  }
  return result;
}

}  // namespace wilt
