#include "wilt/targets/builtin/bit_model.h"

#include "wilt/core/designs/balanced.h"
#include "wilt/core/designs/classic.h"
#include "wilt/core/designs/split_block.h"
#include "wilt/targets/libraries/unmix.h"

namespace wilt {
namespace {

using namespace detail;

void locate_classic(const View& view, std::span<const uint64_t> hashes, uint64_t* bits) {
  const uint64_t array_bits = view.shape.array_bits();
  const unsigned probes = view.shape.probes();
  for (uint64_t hash : hashes) {
    for (unsigned probe = 0; probe < probes; ++probe) *bits++ = next_classic_bit(hash, array_bits);
  }
}

// Each bit is the first probe of one stretch of hashes.
uint64_t aim_classic(const Shape& shape, uint64_t hash, uint64_t bit) {
  const uint64_t stretch = UINT64_MAX / shape.array_bits();
  const auto first = (static_cast<__uint128_t>(bit) << 64) / shape.array_bits() + 1;
  return static_cast<uint64_t>(first) + hash % (stretch - 1);
}

void locate_split_block(const View& view, std::span<const uint64_t> hashes, uint64_t* bits) {
  const uint64_t blocks = view.shape.blocks;
  for (const uint64_t hash : hashes) {
    for (unsigned word = 0; word < split_block::kWords; ++word) {
      *bits++ = split_block::bit_of(hash, word, blocks);
    }
  }
}

// bit_of() for the usual width, with a table, and unrolled so that the slots are constants.
// Searches spend most of their time here.
void locate_in_line(uint64_t hash, unsigned probes, uint64_t base, uint64_t* bits) {
  static constexpr auto kPlaces = [] {
    std::array<uint16_t, 256> places{};
    for (unsigned byte = 0; byte < places.size(); ++byte) places[byte] = place_of(byte);
    return places;
  }();
  const auto position = [&](unsigned slot) {
    return base + slot % 2 * kLaneBits + kPlaces[slot_byte(hash, slot)];
  };
#pragma GCC unroll 32
  for (unsigned slot = 0; slot < kSlots; ++slot) {
    if (slot + 1 >= probes) break;
    bits[slot] = position(slot);
  }
  bits[probes - 1] = position(slot_of(hash, probes - 1, probes));
}

// For the designs that use the block of block.h.
template <unsigned kLastChoice, bool kHasVariants = false>
void locate_in_blocks(const View& view, std::span<const uint64_t> hashes, uint64_t* bits) {
  const Shape shape = view.shape;
  const unsigned probes = shape.probes();
  for (uint64_t hash : hashes) {
    const uint64_t block = candidate(hash, kLastChoice, shape.blocks);
    if (kHasVariants) hash = vary(hash, kPacked.variant(view.metadata(), block));
    if (shape.block_bits == kLineBits) {
      locate_in_line(hash, probes, block * kLineBits, bits);
    } else {
      locate_in_block(shape, block, hash, bits);
    }
    bits += probes;
  }
}

// A hash with the same low 32 bits whose candidate of this choice is `block`. There are about
// 2^32 / blocks of them, and `which` picks one.
template <unsigned kChoice>
uint64_t with_candidate(const Shape& shape, uint64_t hash, uint64_t block, uint64_t which) {
  constexpr uint64_t kFactor = kChoiceFactors[kChoice], kUndo = inverse_of(kFactor);
  const uint64_t first = divide_up(block << 32, shape.blocks);
  const uint64_t end = ((block + 1) << 32) / shape.blocks;
  const uint64_t high = first + (((hash * kFactor) >> 32) + which) % (end - first);
  return (high << 32 | static_cast<uint32_t>(hash * kFactor)) * kUndo;
}

template <unsigned kChoice>
uint64_t aim_at_block(const Shape& shape, uint64_t hash, uint64_t block) {
  return with_candidate<kChoice>(shape, hash, block, 0);
}

// Of the hashes that would do, takes one of the highest rank: its earlier choices will refuse it.
template <unsigned kChoice>
uint64_t aim_past_thresholds(const Shape& shape, uint64_t hash, uint64_t block) {
  constexpr unsigned kTries = 4 * kRanks;  // which meet the top rank 98 times in 100
  uint64_t best = with_candidate<kChoice>(shape, hash, block, 0);
  for (unsigned which = 1; which < kTries && rank_of(best) < kRanks - 1; ++which) {
    const uint64_t other = with_candidate<kChoice>(shape, hash, block, which);
    if (rank_of(other) > rank_of(best)) best = other;
  }
  return best;
}

}  // namespace

std::optional<BitModel> bit_model_of(Design design) {
  switch (design) {
    case Design::classic:
      return BitModel{locate_classic, aim_classic};
    case Design::blocked:
      return BitModel{locate_in_blocks<0>, aim_at_block<0>};
    case Design::split_block:
      return BitModel{locate_split_block, aim_at_block<0>};
    case Design::two_choice:
      return BitModel{locate_in_blocks<1>, aim_at_block<1>};
    case Design::threshold:
      return BitModel{locate_in_blocks<1>, aim_past_thresholds<1>};
    case Design::threshold3:
      return BitModel{locate_in_blocks<2>, aim_past_thresholds<2>};
    case Design::packed:
      return BitModel{locate_in_blocks<2, true>, aim_past_thresholds<2>};
    default:
      return std::nullopt;
  }
}

}  // namespace wilt
