// The build-once designs, `threshold`, `threshold3` and `packed`. Each key has a rank, and each
// block a threshold: a block refuses keys ranked above it, unless it is their last choice.
// `packed` also gives each block one of 256 variants of its keys' bit positions.
#pragma once

#include <vector>

#include "wilt/core/designs/block.h"
#include "wilt/core/designs/odds.h"

namespace wilt {

inline constexpr unsigned kRanks = 256, kVariants = 256;

// The standard deviations that the sparsest variant takes off a block's fill: the mean of the
// largest of 256 normal draws.
inline constexpr double kBestOfVariants = 2.83;

inline uint8_t rank_of(uint64_t hash) { return (hash * kRankSalt) >> 56; }

inline uint64_t vary(uint64_t hash, uint8_t variant) {
  return hash * (1 + 2 * kVariantSalt * variant);
}

// The builder and the lookup both find a key's block by this, so none can be lost between them.
inline uint64_t accepting_block(uint64_t hash, const uint8_t* table, uint64_t blocks,
                                unsigned choices, unsigned table_bytes) {
  uint64_t block = candidate(hash, 0, blocks);
  for (unsigned choice = 1; choice < choices; ++choice) {
    const uint64_t refused = -uint64_t{rank_of(hash) > table[block * table_bytes]};
    block ^= (block ^ candidate(hash, choice, blocks)) & refused;  // a branch would be mispredicted
  }
  return block;
}

// The load at which a block closes.
uint64_t closing_load(Design design, double mean_load);

// Stores distinct hashes in an empty block whose threshold is set, and chooses its variant.
using FillBlock = void (*)(const View&, uint64_t block, std::span<const uint64_t> hashes);
FillBlock block_filler(const Shape& shape);

// Puts the hashes in ascending rank, and drops repeats.
void sort_distinct(std::vector<uint64_t>& hashes);

// Fills an empty filter from the result of sort_distinct().
void build_balanced(const View& view, const std::vector<uint64_t>& hashes);

RateModel balanced_model(Design design, double keys, double blocks, unsigned block_bits);

}  // namespace wilt
