// How a hash chooses a block, and bits inside it. This is the definition; block-inl.h is faster.
//
// Blocks come from a hash's high bits and the first 16 probes from its low 32. Probes alternate
// between a block's even and odd 16-byte stretches, which are the lanes of a 256-bit vector, so
// that one multiplication and three byte shuffles test them all. The rate is within 1% of that of
// probes placed freely.
#pragma once

#include <vector>

#include "wilt/core/detail/words.h"
#include "wilt/core/shape.h"

namespace wilt::detail {

// A cache line, and a lane of a vector. The even lanes of a block are one half, the odd the other.
inline constexpr unsigned kLineBits = 512, kLaneBits = 128;

inline constexpr unsigned kLeastBlockBits = 2 * kLaneBits, kMostBlockBits = 8 * kLineBits;

// A slot is a place that a probe can take. A hash gives two 32-bit words, and each word 16 slots:
// the top byte of its product with each of eight factors, and then the next byte.
inline constexpr unsigned kSlotsPerWord = 16, kSlots = 2 * kSlotsPerWord;

// Any odd numbers without structure would do. These are from the cube roots of the first primes.
inline constexpr uint32_t kSlotFactors[] = {0x428a2f99, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5,
                                            0x3956c25b, 0x59f111f1, 0x923f82a5, 0xab1c5ed5};
inline constexpr uint32_t kLineFactor = 0xd807aa99;
inline constexpr uint64_t kChoiceFactors[] = {1, 0x12835b0145706fbf, 0x243185be4ee4b28d};
inline constexpr uint64_t kWordFactor = 0x550c7dc3d5ffb4e3;
inline constexpr uint64_t kRankFactor = 0x72be5d74f27b896f;
inline constexpr uint64_t kVariantFactor = 0x80deb1fe3b1696b1;

// The block that is a hash's first, second or third choice, counted from 0.
inline uint64_t candidate(uint64_t hash, unsigned choice, uint64_t blocks) {
  return scale(hash * kChoiceFactors[choice], blocks);
}

inline uint32_t slot_word(uint64_t hash, unsigned slot) {
  return slot < kSlotsPerWord ? hash : (hash * kWordFactor) >> 32;
}

// Probes take slots in order. So that the halves fill alike, the last of an odd number of them
// skips a slot for every second hash.
constexpr unsigned slot_of(uint64_t hash, unsigned probe, unsigned probes) {
  const unsigned both_odd = hash & probes & 1;
  return probe + (probe + 1 == probes ? both_odd : 0);
}

// Where a slot's byte points in the even half of a line. Its top bit picks one of the two lanes,
// its low four a byte in the lane, and the three between a bit in that byte.
constexpr unsigned place_of(uint8_t byte) {
  return (byte >> 7) * 2 * kLaneBits + (byte & 15) * 8 + (byte >> 4 & 7);
}

inline uint32_t slot_product(uint64_t hash, unsigned slot) {
  return slot_word(hash, slot) * kSlotFactors[slot % 8];
}

constexpr bool takes_top_byte(unsigned slot) { return slot % kSlotsPerWord < kSlotsPerWord / 2; }

inline uint8_t slot_byte(uint64_t hash, unsigned slot) {
  return slot_product(hash, slot) >> (takes_top_byte(slot) ? 24 : 16);
}

// A slot's bit in a block of any width. Three further bits of the product pick one of up to eight
// lines.
inline unsigned bit_of(uint64_t hash, unsigned slot, unsigned block_bits) {
  const unsigned line =
      (slot_product(hash, slot) * kLineFactor) >> (takes_top_byte(slot) ? 29 : 26);
  return (line * kLineBits + slot % 2 * kLaneBits + place_of(slot_byte(hash, slot))) &
         (block_bits - 1);
}

// Writes where in the whole array each probe of a hash lies, if the hash is in this block.
inline void locate_in_block(const Shape& shape, uint64_t block, uint64_t hash, uint64_t* bits) {
  for (unsigned probe = 0; probe < shape.probes(); ++probe) {
    const unsigned slot = slot_of(hash, probe, shape.probes());
    bits[probe] = block * shape.block_bits + bit_of(hash, slot, shape.block_bits);
  }
}

inline std::vector<uint64_t> bits_in_block(const Shape& shape, uint64_t block, uint64_t hash) {
  std::vector<uint64_t> bits(shape.probes());
  locate_in_block(shape, block, hash, bits.data());
  return bits;
}

}  // namespace wilt::detail
