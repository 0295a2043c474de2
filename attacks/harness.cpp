#include "wilt/attacks/harness.h"

#include <array>
#include <ctime>

#include "wilt/attacks/experiment.h"
#include "wilt/base/text.h"
#include "wilt/core/detail/words.h"

namespace wilt {
namespace {

std::vector<Variation> measure_variations(Experiment& experiment, uint64_t fresh) {
  const uint64_t capacity = experiment.live.setting.capacity;
  std::vector<Variation> variations;
  const auto add = [&](const char* name, const char* label, uint64_t each, uint64_t filters) {
    if (const auto count = experiment.at_another_size(each, filters, fresh)) {
      variations.push_back({name, label, *count});
    }
  };
  add("larger", "10% larger", capacity + capacity / 10, 1);
  add("smaller", "10% smaller", capacity - capacity / 10, 1);
  add("split", "split over four filters", detail::divide_up(capacity, 4), 4);
  return variations;
}

// The size is needed if a tenth more or less takes away half of the damage.
std::vector<std::string> assumptions_of(const Attack& attack, const Damage& damage) {
  constexpr std::array kKnowledge = {
      "How to invert the hash.", "Which bits a key sets.",
      "The saved bytes of copies of the filter.",
      "The answers of copies of the filter, and nothing of its inside."};
  if (!hurts(damage.attacked, damage.baseline)) return {};
  if (attack.needs == Attack::Needs::nothing) return {"Which hash the filter uses, and no seed."};
  std::vector<std::string> known = {kKnowledge[static_cast<size_t>(damage.plan.method)]};
  if (!hurts(damage.control, damage.baseline)) known.emplace_back("The seed.");
  if (attack.needs == Attack::Needs::seed_and_contents || damage.plan.needs_contents) {
    known.emplace_back("The keys that the filter holds.");
  }
  size_t sizes_that_hold = 0;
  for (const Variation& variation : damage.variations) {
    const double gain = variation.attacked.rate() - damage.honest.rate();
    if (variation.name != "split" && 2 * gain > damage.attacked.rate() - damage.honest.rate())
      ++sizes_that_hold;
  }
  known.emplace_back(sizes_that_hold == 2
                         ? "The filter's size only roughly."
                         : "The filter's size, for these keys. A better search may not need it.");
  return known;
}

}  // namespace

Damage measure_attack(const Attack& attack, Target& target, const Goal& goal, const Seed& seed,
                      Random& random) {
  Experiment experiment(attack, target, goal, seed, random);
  Attacker& attacker = experiment.attacker;
  const Plan& plan = experiment.plan;
  goal.show_progress("choosing keys");
  attacker.empty_copy();  // a refused setting is the first thing to report
  Damage damage;
  const std::clock_t start = std::clock();
  experiment.plan = attack.prepare(attacker);
  damage.seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  if (experiment.shows_in_the_bits() && attacker.locator() != nullptr) {
    damage.layout = attacker.locator()->layout;
  }

  goal.show_progress("measuring the damage");
  // So many hits give the honest rate to 3%, or to 1.6%.
  constexpr uint64_t kQuickHits = 1000, kThoroughHits = 4000, kMostQueries = 20'000'000;
  damage.baseline = experiment.baseline();
  const uint64_t fresh =
      queries_for(attacker.effort(kQuickHits, kThoroughHits), damage.baseline, kMostQueries);
  const uint64_t filters = experiment.filters_to_measure(), fresh_each = fresh / filters + 1;
  // Keys that were chosen for the user's contents answer yes there even with nothing inserted, so
  // their honest rate is that among random contents.
  const Goal random_contents{goal.setting};
  LiveFilters unrelated(target, random_contents, random);
  LiveFilters& honest =
      attack.needs == Attack::Needs::seed_and_contents ? unrelated : experiment.live;
  for (uint64_t i = 0; i < filters; ++i) {
    damage.honest += experiment.without_attack(honest, fresh_each);
    damage.attacked += experiment.with_known_seed(fresh_each);
    damage.control += experiment.with_secret_seed(fresh_each);
  }

  if (plan.block) damage.whole_filter = experiment.live.ask(plan.inserted, seed, {}, fresh);
  goal.show_progress("measuring it at other sizes");
  damage.variations = measure_variations(experiment, fresh / 4);

  damage.figures = experiment.figures(fresh / 2);
  if (!damage.figures.damage.empty()) {
    damage.figures.damage.front() = damage.honest.rate();
    damage.figures.damage.back() = damage.attacked.rate();
  }
  for (Variation& variation : damage.variations) {
    variation.hurt = hurts(variation.attacked, damage.baseline) ||
                     (attack.harm != nullptr && variation.attacked.hits > 0);
  }
  damage.plan = std::move(experiment.plan);
  damage.assumptions = assumptions_of(attack, damage);
  if (!hurts(damage.attacked, damage.baseline) && attacker.seeds_itself()) {
    damage.plan.notes.push_back(fmt::format("The seed was never known: {}.", kOwnSeed));
  }
  if (damage.plan.ceiling && hurts(damage.attacked, *damage.plan.ceiling)) {
    damage.plan.notes.emplace_back("The ceiling assumes independent probes, which these are not.");
  }
  return damage;
}

}  // namespace wilt
