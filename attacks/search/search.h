// Going through candidates on every core that the target allows. The results are the same on any
// number of cores.
#pragma once

#include <functional>

#include "wilt/attacks/search/attacker.h"
#include "wilt/attacks/search/cover.h"

namespace wilt {

// To be sure that a pool of random keys can set every bit of a block, gather enough of them to hit
// each bit this many times on average. A given bit is then missed with a chance of e^-16, or of
// about e^-10 if the locator overlooks a third of each key's bits.
inline constexpr uint64_t kHitsPerBit = 16;

// Some candidates, by number, that a search kept.
struct Matches {
  Pool pool;
  std::vector<uint32_t> blocks;  // where each key's offsets in the pool count from
};

// Locates up to `count` candidates, and passes those for which `wanted(bits)` holds to `take`, in
// order and in parts, until it returns false. Without `by_block`, the pool spans the whole array.
void search_by_bits(
    Attacker& attacker, uint64_t count, bool by_block,
    const std::function<void(const Positions&, std::vector<uint32_t>& kept)>& wanted,
    const std::function<bool(const Matches&)>& take);

// The first `enough` of up to `count` candidates that land in `block`.
Pool search_block(Attacker& attacker, uint64_t block, uint64_t count, size_t enough);

// About `count` candidates that land in `block`. Both throw Skip if such keys are too rare.
Pool pool_in_block(Attacker& attacker, uint64_t block, uint64_t count);
KeyList keys_in_block(Attacker& attacker, uint64_t block, uint64_t count);

// The numbers of the first `enough` of up to `count` candidates to which `copy` says yes.
std::vector<uint64_t> search_by_answers(Attacker& attacker, SampleFilter& copy, uint64_t count,
                                        size_t enough);
KeyList keys_by_answers(Attacker& attacker, SampleFilter& copy, uint64_t count, size_t enough);

// Makes a test of one key's bits into the `wanted` of search_by_bits, which is called per batch.
template <class Test>
auto keys_where(Test test) {
  return [test](const Positions& positions, std::vector<uint32_t>& kept) {
    for (uint32_t key = 0; key < positions.size(); ++key) {
      if (!positions[key].empty() && test(positions[key])) kept.push_back(key);
    }
  };
}

KeyList keys_of(const Attacker& attacker, const Pool& pool, std::span<const uint32_t> indices);

}  // namespace wilt
