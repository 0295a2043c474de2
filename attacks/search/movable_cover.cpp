#include "wilt/attacks/search/movable_cover.h"

#include <algorithm>

#include "wilt/attacks/search/saturate.h"

namespace wilt {

std::optional<KeyList> find_movable_cover(Attacker& attacker) {
  const Locator& locator = *attacker.locator();
  if (!attacker.target.traits().has(Operation::craft) || !locator.place_is_fixed)
    return std::nullopt;
  constexpr uint64_t kTrialKeys = 4;  // spare the search if keys of this shape cannot be moved
  if (!move_to_block(attacker, attacker.candidates.take(kTrialKeys), 0)) return std::nullopt;

  // On RocksDB the long search gives 87 or 88 keys, where 86 is the least possible.
  constexpr Effort kLong{.seen = 24'000'000, .pooled = 400'000, .steps = 300};
  const uint64_t width = locator.layout.block_bits;
  const Effort brief{.seen = 4 * kHitsPerBit * width, .pooled = kHitsPerBit * width, .steps = 100};
  const bool is_cheap = locator.method == Method::locate;
  return saturate_any_block(attacker, attacker.goal.thorough && is_cheap ? kLong : brief).keys;
}

std::optional<KeyList> move_to_block(Attacker& attacker, Keys keys, uint64_t block) {
  Locator& locator = *attacker.locator();
  const uint64_t width = locator.layout.block_bits;
  KeyList moved;
  for (size_t i = 0; i < keys.size(); ++i) {
    const std::optional<std::string> key = attacker.craft(keys[i], block * width);
    if (!key) return std::nullopt;
    moved.push_back(*key);
  }
  Positions from, to;
  locator.locate_fully(keys, from);
  locator.locate_fully(moved, to);
  for (size_t i = 0; i < keys.size(); ++i) {
    if (from[i].empty()) continue;
    const uint64_t distance = block * width - from[i][0] / width * width;
    for (const uint64_t bit : to[i]) {
      if (std::find(from[i].begin(), from[i].end(), bit - distance) == from[i].end()) {
        return std::nullopt;
      }
    }
  }
  return moved;
}

}  // namespace wilt
