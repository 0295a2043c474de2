// How a hash chooses a block, and bits inside it. This is the definition; block-inl.h is faster.
//
// Blocks come from a hash's high bits and the first 16 probes from its low 32. Probes alternate
// between a block's even and odd 16-byte stretches, which are the lanes of a 256-bit vector, so
// that one multiplication and three byte shuffles test them all. The rate is within 1% of that of
// probes placed freely.
#pragma once

#include "wilt/core/designs/design.h"

namespace wilt {

// Any odd numbers without structure would do. These are from the cube roots of the first primes.
inline constexpr uint32_t kSalts[] = {0x428a2f99, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5,
                                      0x3956c25b, 0x59f111f1, 0x923f82a5, 0xab1c5ed5};
inline constexpr uint32_t kLineSalt = 0xd807aa99;
inline constexpr uint64_t kChoiceSalts[] = {1, 0x12835b0145706fbf, 0x243185be4ee4b28d};
inline constexpr uint64_t kWordSalt = 0x550c7dc3d5ffb4e3;
inline constexpr uint64_t kRankSalt = 0x72be5d74f27b896f;
inline constexpr uint64_t kVariantSalt = 0x80deb1fe3b1696b1;

inline uint64_t candidate(uint64_t hash, unsigned choice, uint64_t blocks) {
  return scale(hash * kChoiceSalts[choice], blocks);
}

// A hash gives 32 slots, 16 from each of two words.
inline uint32_t slot_word(uint64_t hash, unsigned slot) {
  return slot < 16 ? hash : (hash * kWordSalt) >> 32;
}

// Probes take slots in order. So that the halves fill alike, the last of an odd number of them
// skips a slot for every second hash.
constexpr unsigned slot_of(uint64_t hash, unsigned probe, unsigned hashes) {
  return probe + (probe + 1 == hashes ? hash & hashes & 1 : 0);
}

// Where a slot's byte points in the even half of a 512-bit line.
constexpr unsigned place_of(uint8_t byte) {
  return (byte >> 7) * 256 + (byte & 15) * 8 + (byte >> 4 & 7);
}

inline uint32_t slot_product(uint64_t hash, unsigned slot) {
  return slot_word(hash, slot) * kSalts[slot % 8];
}

inline uint8_t slot_byte(uint64_t hash, unsigned slot) {
  return slot_product(hash, slot) >> (slot % 16 < 8 ? 24 : 16);
}

inline unsigned bit_of(uint64_t hash, unsigned slot, unsigned block_bits) {
  const unsigned line = (slot_product(hash, slot) * kLineSalt) >> (slot % 16 < 8 ? 29 : 26);
  return (line * 512 + slot % 2 * 128 + place_of(slot_byte(hash, slot))) & (block_bits - 1);
}

// The hash with the same low 32 bits whose candidate of this choice is `block`. There are about
// 2^32 / blocks of them, and `which` picks one.
inline uint64_t with_candidate(uint64_t hash, unsigned choice, uint64_t block, uint64_t blocks,
                               uint64_t which = 0) {
  const uint64_t salt = kChoiceSalts[choice];
  const uint64_t first = divide_up(block << 32, blocks), end = ((block + 1) << 32) / blocks;
  const uint64_t high = first + (((hash * salt) >> 32) + which) % (end - first);
  return (high << 32 | static_cast<uint32_t>(hash * salt)) * inverse_of(salt);
}

}  // namespace wilt
