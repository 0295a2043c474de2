#include "wilt/attacks/stencil.h"

#include <algorithm>

#include "wilt/attacks/search.h"

namespace wilt {

std::optional<KeyList> find_stencil(Attacker& attacker) {
  const Locator& locator = *attacker.locator();
  if (!attacker.target.traits().crafts || !locator.exact) return std::nullopt;
  if (!move_to_block(attacker, attacker.candidates.take(4), 0)) return std::nullopt;

  const bool thorough = attacker.goal.thorough && locator.cost == 1;
  const Layout layout = locator.layout;
  Pool pool(layout.block_bits, layout.probes);
  search_by_bits(attacker, thorough ? 1 << 20 : 32 * layout.block_bits, true,
                 keys_where([](auto) { return true; }), [&](const Catch& part) {
                   for (size_t i = 0; i < part.pool.size(); ++i) pool.add(part.pool, i);
                   return true;
                 });
  const Cover cover = tight_cover(pool, thorough ? 2000 : 100, Random(attacker.random.next()));
  return keys_of(attacker, pool, cover.keys);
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
