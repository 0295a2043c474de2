// The balanced designs, `threshold`, `threshold3` and `packed`, which are built once. Each key has
// a rank, and each block a threshold: a block refuses keys ranked above it, unless it is their last
// choice. `packed` also gives each block one of 256 variants of its keys' bit positions.
#pragma once

#include <vector>

#include "wilt/core/designs/block.h"
#include "wilt/core/designs/bloom_rate.h"
#include "wilt/core/detail/storage.h"

namespace wilt::detail {

inline constexpr unsigned kRanks = 256, kVariants = 256;

// All that the three designs differ in.
struct Balancing {
  unsigned choices;  // the blocks that a key may go to
  bool has_variants;

  // A block's metadata is its threshold, and then any variant.
  constexpr unsigned metadata_bytes() const { return has_variants ? 2 : 1; }
  uint8_t& threshold(uint8_t* metadata, uint64_t block) const {
    return metadata[block * metadata_bytes()];
  }
  uint8_t& variant(uint8_t* metadata, uint64_t block) const {
    return metadata[block * metadata_bytes() + 1];
  }

  // The standard deviations that the sparsest variant takes off a block's fill: the mean of the
  // largest of 256 normal draws.
  constexpr double variant_gain() const { return has_variants ? 2.83 : 0; }
};

inline constexpr Balancing kThreshold{2, false}, kThreshold3{3, false}, kPacked{3, true};

inline uint8_t rank_of(uint64_t hash) { return (hash * kRankFactor) >> 56; }

// Variant 0 leaves the hash as it is.
inline uint64_t vary(uint64_t hash, uint8_t variant) {
  return hash * (1 + 2 * kVariantFactor * variant);
}

// The builder and the lookup both find a key's block by this, so none can be lost between them.
inline uint64_t accepting_block(Balancing balancing, uint64_t hash, uint8_t* metadata,
                                uint64_t blocks) {
  uint64_t block = candidate(hash, 0, blocks);
  for (unsigned choice = 1; choice < balancing.choices; ++choice) {
    // Moves on if refused, by a mask of all ones, since a branch would be mispredicted.
    const uint64_t refused = -uint64_t{rank_of(hash) > balancing.threshold(metadata, block)};
    block ^= (block ^ candidate(hash, choice, blocks)) & refused;
  }
  return block;
}

// The load at which a block closes: it takes the rank of that key as its threshold.
uint64_t closing_load(Balancing balancing, double mean_load);

// Stores distinct hashes in an empty block, and chooses its variant if it has one.
using FillBlock = void (*)(Balancing, const View&, uint64_t block,
                           std::span<const uint64_t> hashes);

// Puts the hashes in ascending rank, and drops repeats.
void sort_by_rank(std::vector<uint64_t>& hashes);

// Fills an empty filter from the result of sort_by_rank().
void build_balanced(Balancing balancing, const View& view, std::span<const uint64_t> hashes,
                    FillBlock fill_block);

// For each threshold, the lookups that a block with it gets, over the mean for all blocks.
std::vector<double> traffic_by_threshold(Balancing balancing, const View& view);

RateModel balanced_model(Balancing balancing, double keys, double blocks, unsigned block_bits);

}  // namespace wilt::detail
