// Pollute: raise the rate for everyone. The rate is convex in a block's fill, so the best use of
// a budget is to saturate some blocks and leave the others alone. Without blocks, the best that a
// key can do is to set only new bits.
#include <algorithm>
#include <cmath>

#include "wilt/attacks/attacks.h"
#include "wilt/attacks/search/movable_cover.h"
#include "wilt/attacks/search/pollution_by_answers.h"
#include "wilt/attacks/search/saturate.h"
#include "wilt/core/detail/distributions.h"

namespace wilt {
namespace {

constexpr uint64_t kMostPoolBytes = uint64_t{1} << 30;

// A pooled key has its number, its bits, and an entry in the search for a cover.
uint64_t most_pooled(Layout layout) {
  return kMostPoolBytes / (sizeof(uint64_t) + sizeof(uint32_t) * (layout.probes + 1));
}

// How many candidates to look at for each key of the capacity. Damage grows with the logarithm of
// this, so an audit makes do with few. A thorough attack aims at about a second's work, within
// bounds that fall as locating a key gets dearer.
double candidates_per_key(Attacker& attacker) {
  constexpr double kQuick = 8, kLocatedInASecond = 6e7, kFewest = 100, kMost = 1000;
  if (!attacker.goal.thorough) return kQuick;
  const double cost = attacker.locator()->cost, capacity = attacker.capacity();
  return std::clamp(kLocatedInASecond / cost / capacity, kFewest / std::cbrt(cost),
                    kMost / std::sqrt(cost));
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

std::optional<KeyList> saturate_by_inverse(Attacker& attacker) {
  // A few blocks may be out of reach. If more are, the inverse does not work.
  constexpr uint64_t kFailuresAtFirst = 2, kBlocksPerFailure = 10;
  const std::optional<KeyList> cover = find_movable_cover(attacker);
  if (!cover) return std::nullopt;
  KeyList keys;
  uint64_t failures = 0;
  for (uint64_t block = 0;
       block < attacker.locator()->layout.blocks() && keys.size() < attacker.budget(); ++block) {
    const Keys needed = cover->view().slice(0, attacker.budget() - keys.size());
    if (const std::optional<KeyList> moved = move_to_block(attacker, needed, block)) {
      keys.append(*moved);
    } else if (++failures > kFailuresAtFirst + block / kBlocksPerFailure) {
      return std::nullopt;
    }
  }
  return keys;
}

// Blocks whose pools would not fit in memory together are taken in groups, which share the effort.
KeyList saturate_by_search(Attacker& attacker) {
  const Layout layout = attacker.locator()->layout;
  const uint64_t least = layout.block_bits / layout.probes;
  const uint64_t blocks = std::min(layout.blocks(), attacker.budget() / least + 1);
  const uint64_t each = candidates_per_key(attacker) * attacker.capacity() / layout.blocks();
  // The first pool is a small share of the candidates, but sets each bit several times over.
  constexpr uint64_t kSeenPerPooled = 16, kLeastDepth = 6, kPooledPerStep = 16;
  const auto effort_in = [&](uint64_t groups) {
    const uint64_t seen = each / groups;
    const uint64_t pooled = std::clamp(kLeastDepth * least, seen / kSeenPerPooled, seen);
    return Effort{seen, pooled, attacker.effort(0, pooled / kPooledPerStep)};
  };
  uint64_t groups = 1;
  while (kPoolGrowth * effort_in(groups).pooled * blocks / groups > most_pooled(layout)) ++groups;

  std::vector<Saturation> all;
  for (uint64_t group = 1; group <= groups; ++group) {
    const uint64_t count = blocks * group / groups - all.size();
    for (Saturation& one : saturate_blocks(attacker, all.size(), count, effort_in(groups))) {
      all.push_back(std::move(one));
    }
  }
  const auto rate_per_key = [&](const Saturation& one) {
    const double fill = static_cast<double>(one.bits) / layout.block_bits;
    return std::pow(fill, layout.probes) / (one.keys.size() + 1);
  };
  std::stable_sort(all.begin(), all.end(),
                   [&](const auto& a, const auto& b) { return rate_per_key(a) > rate_per_key(b); });
  KeyList keys;
  for (const Saturation& one : all) {
    keys.append(one.keys.view().slice(0, attacker.budget() - keys.size()));
  }
  return keys;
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
  if (std::optional<KeyList> keys = saturate_by_inverse(attacker)) {
    return {Method::inverse, std::move(*keys)};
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
    plan.inserted = pollute_by_answers(attacker);
    plan.notes.push_back(fmt::format(
        "The search had only answers to go by, since {}. An attacker who models the design may do "
        "much better.",
        locator == nullptr ? attacker.why_no_locator : "a key's block depends on other keys"));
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
