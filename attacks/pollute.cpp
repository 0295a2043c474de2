// Pollute: raise the rate for everyone. The rate is convex in a block's fill, so the best use of
// a budget is to saturate some blocks and leave the others alone. Without blocks, the best that a
// key can do is to set only new bits.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "wilt/attacks/attacks.h"
#include "wilt/attacks/search/movable_cover.h"
#include "wilt/attacks/search/pollution_by_answers.h"
#include "wilt/attacks/search/saturate.h"
#include "wilt/attacks/search/slices.h"
#include "wilt/core/detail/distributions.h"
#include "wilt/core/detail/words.h"

namespace wilt {
namespace {

constexpr uint64_t kMostPoolBytes = uint64_t{1} << 30;

// A pooled key has its number, its bits, and an entry in the search for a cover.
uint64_t most_pooled(Layout layout) {
  return kMostPoolBytes / (sizeof(uint64_t) + sizeof(uint32_t) * (layout.probes + 1));
}

// How many candidates to look at for each key of the capacity. Damage grows with the logarithm of
// this, so an audit makes do with few. A thorough attack aims at a few seconds' work, within
// bounds that fall as locating a key gets dearer.
double candidates_per_key(Attacker& attacker) {
  constexpr double kQuick = 8, kLocated = 2.4e8, kLessIfRemote = 4, kFewest = 100, kMost = 2400;
  if (!attacker.goal.thorough) return kQuick;
  const double cost = attacker.locator()->cost, capacity = attacker.capacity();
  const double located = kLocated / (attacker.target.traits().remote ? kLessIfRemote : 1);
  return std::clamp(located / cost / capacity, kFewest / std::cbrt(cost), kMost / std::sqrt(cost));
}

// A block's rate when `keys` ordinary ones are spread over all blocks.
double ordinary_rate(Layout layout, uint64_t keys) {
  const double mean = static_cast<double>(keys) / layout.blocks();
  double rate = 0;
  const double highest_load =
      2 * mean + 50;  // a Poisson count passes it with a chance under 10^-14
  for (double load = 1; mean > 0 && load < highest_load; ++load) {
    const double chance = poisson_chance(mean, load);
    const double fill = 1 - std::pow(1 - 1.0 / layout.block_bits, load * layout.probes);
    rate += chance * std::pow(fill, layout.probes);
  }
  return rate;
}

// The rate if no chosen key wasted a single probe.
double ceiling(Layout layout, uint64_t budget, uint64_t capacity) {
  const double probes = layout.probes, width = layout.block_bits;
  if (layout.block_bits == 0) {
    const double unset = std::max(0.0, 1 - budget * probes / layout.bits);
    return std::pow(1 - unset * std::exp(-probes * (capacity - budget) / layout.bits), probes);
  }
  // The rate that a key buys: in a block that is filled, or in one that lacks its last key.
  const double whole = std::floor(width / probes);
  const double per_key =
      std::max(1 / std::ceil(width / probes), std::pow(whole * probes / width, probes) / whole);
  const double share = std::min(1.0, budget * per_key / layout.blocks());
  return share + (1 - share) * ordinary_rate(layout, capacity - budget);
}

// Nothing if the filter has no slices.
KeyList move_to_slices(Attacker& attacker, Keys cover) {
  const uint64_t blocks = attacker.locator()->layout.blocks();
  SliceMover mover(attacker);
  KeyList keys;
  for (const double point :
       spread_points(std::min(blocks, detail::divide_up(attacker.budget(), cover.size())))) {
    const auto moved = mover.move(cover, point);
    if (moved) keys.append(moved->keys.view().slice(0, attacker.budget() - keys.size()));
    if (keys.empty()) break;
  }
  return keys;
}

// Nothing if the inverse does not work.
KeyList move_to_blocks(Attacker& attacker, Keys cover) {
  // A few blocks may be out of reach.
  constexpr uint64_t kFailuresAtFirst = 2, kBlocksPerFailure = 10;
  KeyList keys;
  uint64_t failures = 0;
  for (uint64_t block = 0;
       block < attacker.locator()->layout.blocks() && keys.size() < attacker.budget(); ++block) {
    const Keys needed = cover.slice(0, attacker.budget() - keys.size());
    if (const std::optional<KeyList> moved = move_to_block(attacker, needed, block)) {
      keys.append(*moved);
    } else if (++failures > kFailuresAtFirst + block / kBlocksPerFailure) {
      return {};
    }
  }
  return keys;
}

// Blocks whose pools would not fit in memory together are taken in groups, which share the effort.
std::vector<Saturation> saturate_in_groups(Attacker& attacker, std::span<const uint64_t> blocks,
                                           uint64_t candidates_each) {
  const Layout layout = attacker.locator()->layout;
  const uint64_t least = layout.block_bits / layout.probes;
  // The first pool is a small share of the candidates, but sets each bit several times over.
  constexpr uint64_t kSeenPerPooled = 16, kLeastDepth = 6, kPooledPerStep = 16;
  const auto effort_in = [&](uint64_t groups) {
    const uint64_t seen = candidates_each / groups;
    const uint64_t pooled = std::min(std::max(kLeastDepth * least, seen / kSeenPerPooled), seen);
    return Effort{seen, pooled, attacker.effort(0, pooled / kPooledPerStep)};
  };
  uint64_t groups = 1;
  while (kPoolGrowth * effort_in(groups).pooled * blocks.size() / groups > most_pooled(layout))
    ++groups;

  std::vector<Saturation> all;
  for (uint64_t group = 1; group <= groups; ++group) {
    const auto part = blocks.subspan(all.size(), blocks.size() * group / groups - all.size());
    for (Saturation& one : saturate_blocks(attacker, part, effort_in(groups))) {
      all.push_back(std::move(one));
    }
  }
  return all;
}

// The keys of those blocks that buy the most for each key, with the blocks left in their order.
KeyList best_buys(std::vector<Saturation> all, Layout layout, uint64_t budget) {
  const auto rate_per_key = [&](size_t i) {
    const double fill = static_cast<double>(all[i].bits) / layout.block_bits;
    return std::pow(fill, layout.probes) / (all[i].keys.size() + 1);
  };
  std::vector<size_t> order(all.size()), bought(all.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](size_t a, size_t b) { return rate_per_key(a) > rate_per_key(b); });
  for (const size_t i : order) budget -= bought[i] = std::min<uint64_t>(budget, all[i].keys.size());
  KeyList keys;
  for (size_t i = 0; i < all.size(); ++i) keys.append(all[i].keys.view().slice(0, bought[i]));
  return keys;
}

KeyList saturate_by_search(Attacker& attacker) {
  // With eight slices to a block, seven in eight hold at another size. More would leave each too
  // few candidates for a tight cover.
  constexpr uint64_t kMostSlices = 8, kLeastCandidatesPerKey = 30;
  const Layout layout = attacker.locator()->layout;
  const uint64_t least = layout.block_bits / layout.probes;
  const uint64_t count = std::min(layout.blocks(), attacker.budget() / least + 1);
  const uint64_t each = candidates_per_key(attacker) * attacker.capacity() / layout.blocks();
  const uint64_t factor = affordable_slices(each, kLeastCandidatesPerKey * least, kMostSlices);
  std::vector<uint64_t> blocks;
  if (factor > 1) {
    Enlarged enlarged(attacker, factor);
    for (const auto slice : enlarged.slices_near(spread_points(count)))
      blocks.push_back(slice.number);
    if (!blocks.empty()) {
      return best_buys(saturate_in_groups(attacker, blocks, each / factor), layout,
                       attacker.budget());
    }
  }
  blocks.resize(count);
  std::iota(blocks.begin(), blocks.end(), 0);
  return best_buys(saturate_in_groups(attacker, blocks, each), layout, attacker.budget());
}

// New bits get scarcer as the array fills, so later rounds look at more candidates.
KeyList set_new_bits(Attacker& attacker) {
  const Layout layout = attacker.locator()->layout;
  const uint64_t budget = attacker.budget();
  // Without blocks most candidates are pooled, which costs far more than to look at them.
  constexpr double kMostPerKey = 150;
  constexpr uint64_t kFewestRounds = 4;
  const double candidates = std::min(candidates_per_key(attacker), kMostPerKey) * budget;
  // The last round has nearly twice its share, and that must fit in memory.
  const uint64_t rounds =
      std::max<uint64_t>(kFewestRounds, 2 * candidates / most_pooled(layout) + 1);
  BitSet covered(layout.bits);
  KeyList keys;
  for (uint64_t round = 1; round <= rounds; ++round) {
    // Only keys of which two thirds of the bits are new are worth pooling.
    const auto mostly_new = [&](auto bits) { return 3 * gain(bits, covered) >= 2 * layout.probes; };
    Pool pool(layout.bits, layout.probes);
    search_by_bits(attacker, candidates * (2 * round - 1) / (rounds * rounds), false,
                   keys_where(mostly_new), [&](const Matches& part) {
                     for (size_t i = 0; i < part.pool.size(); ++i) pool.add(part.pool, i);
                     return true;
                   });
    const Cover cover = greedy_cover(pool, covered, budget * round / rounds - keys.size());
    keys.append(keys_of(attacker, pool, cover.keys));
  }
  return keys;
}

Plan pollute_by_bits(Attacker& attacker) {
  const Locator& locator = *attacker.locator();
  if (locator.layout.block_bits == 0) return {locator.method, set_new_bits(attacker)};
  if (const std::optional<KeyList> cover = find_movable_cover(attacker)) {
    KeyList keys = move_to_slices(attacker, *cover);
    if (keys.empty()) keys = move_to_blocks(attacker, *cover);
    if (!keys.empty()) return {Method::inverse, std::move(keys)};
  }
  return {locator.method, saturate_by_search(attacker)};
}

Plan pollute(Attacker& attacker) {
  const Locator* locator = attacker.locator();
  Plan plan;
  if (locator != nullptr && locator->place_is_fixed) {
    plan = pollute_by_bits(attacker);
    plan.ceiling = ceiling(locator->layout, attacker.budget(), attacker.capacity());
  } else {
    skip_unless(!attacker.seeds_itself(), kOwnSeed);
    plan.inserted = pollute_by_answers(attacker);
    plan.notes.push_back(
        fmt::format("The search had only answers to go by, since {}. This is the least that can be "
                    "done: an attacker who reads the source may do "
                    "much better.",
                    locator == nullptr ? attacker.copies.why_no_locator
                                       : "a key's block depends on other keys"));
  }
  plan.inserted.append(attacker.candidates.take(attacker.budget() - plan.inserted.size()));
  return plan;
}

}  // namespace

Attack pollute_attack() {
  return {.name = "pollute",
          .prepare = pollute,
          .needs = Attack::Needs::seed,
          .result = Attack::Result::inserted,
          .measured_on = "fresh keys",
          .claim = "Keys chosen on a copy to raise the rate do not hurt a live instance",
          .diagnosis = known_hash(),
          .inserts_whole_budget = true};
}

}  // namespace wilt
