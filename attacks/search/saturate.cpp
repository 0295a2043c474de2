#include "wilt/attacks/search/saturate.h"

#include <algorithm>

#include "wilt/core/detail/parallel.h"

namespace wilt {
namespace {

// Covers what it can with keys that waste no probe, and marks that in `all`, from `origin` on.
// Returns the least that a further candidate must add, if about `share` of them are to be kept.
unsigned settle_easy_part(const Pool& pool, double share, BitSet& all, uint64_t origin) {
  BitSet covered(pool.width());
  greedy_cover(pool, covered, SIZE_MAX, pool.probes());
  for (uint32_t bit = 0; bit < pool.width(); ++bit) {
    if (covered[bit]) all.set(origin + bit);
  }
  std::vector<size_t> with_gain(pool.probes() + 1);
  for (size_t key = 0; key < pool.size(); ++key) ++with_gain[gain(pool[key], covered)];
  unsigned least = pool.probes();
  for (size_t kept = 0; least > 1; --least) {
    kept += with_gain[least - 1];
    if (kept > share * pool.size()) break;
  }
  return least;
}

// `pool_of(block)` is the pool for a block's keys, or `count` or more for none.
template <class PoolOf>
std::vector<Saturation> saturate(Attacker& attacker, uint64_t count, uint64_t candidates_per_key,
                                 PoolOf pool_of, Effort effort) {
  const Layout layout = attacker.locator()->layout;
  const uint32_t width = layout.block_bits;
  std::vector<Pool> pools(count, Pool(width, layout.probes));
  const auto gather = [&](uint64_t each, auto wanted) {
    search_by_bits(attacker, each * candidates_per_key, true, keys_where(wanted),
                   [&](const Matches& part) {
                     for (size_t i = 0; i < part.blocks.size(); ++i) {
                       Pool& pool = pools[pool_of(part.blocks[i])];
                       if (pool.size() < kPoolGrowth * effort.pooled) pool.add(part.pool, i);
                     }
                     return true;
                   });
  };
  const auto block_of = [width](auto bits) { return static_cast<uint32_t>(bits[0]) / width; };
  gather(effort.pooled, [&](auto bits) { return pool_of(block_of(bits)) < count; });

  if (effort.seen > effort.pooled) {
    BitSet covered(count * width + width);
    std::vector<unsigned> least(count);
    for (uint64_t i = 0; i < count; ++i) {
      const double share = (kPoolGrowth - 1.0) * effort.pooled / (effort.seen - effort.pooled);
      least[i] = settle_easy_part(pools[i], share, covered, i * width);
    }
    gather(effort.seen - effort.pooled, [&](auto bits) {
      const uint64_t block = block_of(bits), pool = pool_of(block);
      if (pool >= count) return false;
      unsigned fresh = 0;
      for (const uint64_t bit : bits) {
        fresh += covered[pool * width + std::min<uint64_t>(bit - block * width, width)] ? 0 : 1;
      }
      return fresh >= least[pool];
    });
  }

  std::vector<Saturation> results(count);
  const uint64_t salt = attacker.random.next();
  for_each_index(count, core_count(), [&](size_t i, unsigned) {
    const Pool pool = std::move(pools[i]);
    const Cover cover = tight_cover(pool, effort.steps, Random(salt + i));
    results[i] = {keys_of(attacker, pool, cover.keys), cover.bits};
  });
  return results;
}

}  // namespace

std::vector<Saturation> saturate_blocks(Attacker& attacker, std::span<const uint64_t> blocks,
                                        Effort effort) {
  const uint64_t all = attacker.locator()->layout.blocks();
  std::vector<uint32_t> pools(all + 1, UINT32_MAX);  // the last is for a block that is not whole
  for (size_t i = 0; i < blocks.size(); ++i) pools[blocks[i]] = i;
  const auto pool_of = [&](uint64_t block) { return uint64_t{pools[block]}; };
  return saturate(attacker, blocks.size(), all, pool_of, effort);
}

Saturation saturate_any_block(Attacker& attacker, Effort effort) {
  const auto pool_of = [](uint64_t) { return uint64_t{0}; };
  return saturate(attacker, 1, 1, pool_of, effort)[0];
}

}  // namespace wilt
