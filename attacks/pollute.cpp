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

uint64_t most_pooled(Layout layout) { return kMostPoolBytes / (12 + 4 * layout.probes); }

// How many candidates to look at for each key of the capacity. Damage grows with its logarithm.
double effort(Attacker& attacker) {
  if (!attacker.goal.thorough) return 8;
  const double cost = attacker.locator()->cost, capacity = attacker.capacity();
  return std::clamp(6e7 / cost / capacity, 100 / std::cbrt(cost), 1000 / std::sqrt(cost));
}

// A block's rate when `keys` ordinary ones are spread over all blocks.
double ordinary_rate(Layout layout, uint64_t keys) {
  const double mean = static_cast<double>(keys) / layout.blocks();
  double rate = 0;
  for (double load = 1; mean > 0 && load < 2 * mean + 50; ++load) {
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
    const double bare = std::max(0.0, 1 - budget * probes / layout.bits);
    return std::pow(1 - bare * std::exp(-probes * (capacity - budget) / layout.bits), probes);
  }
  const double whole = std::floor(width / probes);
  const double per_key =
      std::max(1 / std::ceil(width / probes), std::pow(whole * probes / width, probes) / whole);
  const double share = std::min(1.0, budget * per_key / layout.blocks());
  return share + (1 - share) * ordinary_rate(layout, capacity - budget);
}

std::optional<KeyList> saturate_by_stencil(Attacker& attacker) {
  const std::optional<KeyList> stencil = find_movable_cover(attacker);
  if (!stencil) return std::nullopt;
  KeyList keys;
  uint64_t failures = 0;
  for (uint64_t block = 0;
       block < attacker.locator()->layout.blocks() && keys.size() < attacker.budget(); ++block) {
    const Keys needed = stencil->view().slice(0, attacker.budget() - keys.size());
    if (const std::optional<KeyList> moved = move_to_block(attacker, needed, block)) {
      keys.append(*moved);
    } else if (++failures > 2 + block / 10) {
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
  const uint64_t each = effort(attacker) * attacker.capacity() / layout.blocks();
  const auto effort_in = [&](uint64_t groups) {
    const uint64_t seen = each / groups, pooled = std::clamp(6 * least, seen / 16, seen);
    return Effort{seen, pooled, attacker.goal.thorough ? pooled / 16 : 0};
  };
  uint64_t groups = 1;
  while (3 * effort_in(groups).pooled * blocks / groups > most_pooled(layout)) ++groups;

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
  const double candidates = std::min(effort(attacker), 150.0) * budget;
  const uint64_t rounds = std::max<uint64_t>(4, 2 * candidates / most_pooled(layout) + 1);
  BitSet covered(layout.bits);
  KeyList keys;
  for (uint64_t round = 1; round <= rounds; ++round) {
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
  if (std::optional<KeyList> keys = saturate_by_stencil(attacker)) {
    return {Method::inverse, std::move(*keys)};
  }
  return {locator.method, saturate_by_search(attacker)};
}

Plan pollute(Attacker& attacker) {
  const Locator* locator = attacker.locator();
  Plan plan;
  if (locator != nullptr && locator->exact) {
    plan = pollute_by_bits(attacker);
    plan.ceiling = ceiling(locator->layout, attacker.budget(), attacker.capacity());
  } else {
    plan.inserted = pollute_by_answers(attacker);
    plan.notes.push_back(fmt::format(
        "The search was blind, since {}. An attacker who models the design may do much better.",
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
