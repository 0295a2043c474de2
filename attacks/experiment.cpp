#include "wilt/attacks/experiment.h"

#include <algorithm>
#include <set>

#include "wilt/core/detail/words.h"

namespace wilt {

HitCount Experiment::without_attack(LiveFilters& filters, uint64_t fresh) const {
  return attack.harm != nullptr ? attack.harm(filters, plan, attacker.seed, false)
                                : filters.ask({}, attacker.seed, plan.queries, fresh);
}

std::optional<HitCount> Experiment::at_another_size(uint64_t capacity, uint64_t filters,
                                                    uint64_t fresh) {
  const Setting setting{capacity, live.setting.rate};
  if (capacity == 0 || !accepts(attacker.target, setting)) return std::nullopt;
  LiveFilters other(attacker.target, attacker.goal, setting, attacker.random);
  Plan part{.queries = plan.queries, .removed = plan.removed, .jam = plan.jam};
  const uint64_t each = detail::divide_up(plan.inserted.size(), filters);
  HitCount count;
  for (uint64_t i = 0; i < filters; ++i) {
    part.inserted = KeyList(plan.inserted.view().slice(i * each, each));
    count += attack.harm_to(other, part, attacker.seed, fresh / filters + 1);
  }
  return count;
}

// A few queries say little of one filter, and a small filter little of the others. So a rate is
// measured on as many filters as a fixed number of inserts pays for.
uint64_t Experiment::filters_to_measure() const {
  constexpr uint64_t kQuickInserts = 50'000, kCostlyInserts = 400'000, kCheapInserts = 3'000'000;
  constexpr uint64_t kMostFilters = 64;
  const bool costly =
      raises_whole_rate() || attack.harm != nullptr || attacker.target.traits().built_once();
  const uint64_t inserts = attacker.effort(kQuickInserts, costly ? kCostlyInserts : kCheapInserts);
  constexpr uint64_t kFewestOfAHarm = 4;  // each may be only one trial
  return std::clamp<uint64_t>(inserts / attacker.capacity(),
                              attack.harm != nullptr ? kFewestOfAHarm : 1, kMostFilters);
}

Figures Experiment::figures(uint64_t fresh) {
  Figures figures;
  if (shows_in_the_bits()) add_fills(figures);
  if (raises_whole_rate()) add_damage_by_budget(figures, fresh);
  return figures;
}

void Experiment::add_fills(Figures& figures) {
  Locator* const locator = attacker.locator();
  if (locator == nullptr || !locator->place_is_fixed) return;
  BlockFills honest = locator->fills(live.contents({}));
  figures.block_bits = honest.width;
  figures.honest_fills = std::move(honest.set_bits);
  figures.chosen_fills = locator->fills(live.contents(plan.inserted)).set_bits;
}

// With none of the keys, with 1% of the capacity, with larger parts, and with all.
void Experiment::add_damage_by_budget(Figures& figures, uint64_t fresh) {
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

}  // namespace wilt
