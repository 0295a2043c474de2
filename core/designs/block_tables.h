// Tables that restate block.h for a 512-bit block in vectors.
#pragma once

#include <array>

#include "wilt/core/designs/block.h"

namespace wilt {

// Even slots in the low 128 bits of the product, and odd ones in the high.
alignas(32) inline constexpr uint32_t kLaneSalts[] = {kSalts[0], kSalts[2], kSalts[4], kSalts[6],
                                                      kSalts[1], kSalts[3], kSalts[5], kSalts[7]};

// Where a slot's byte is, in the products of the two words laid end to end.
constexpr unsigned byte_of_slot(unsigned slot) {
  return slot / 16 * 32 + slot % 2 * 16 + slot % 8 / 2 * 4 + 3 - slot / 8 % 2;
}

// Which of those bytes are probes, by the number of hashes and the hash's lowest bit.
struct Used {
  alignas(64) uint8_t bytes[64];  // 0 or 255
  uint64_t flags;                 // the same, a bit each
};
inline constexpr auto kUsed = [] {
  std::array<std::array<Used, 2>, 33> used{};
  for (unsigned hashes = 1; hashes <= 32; ++hashes) {
    for (unsigned probe = 0; probe < hashes; ++probe) {
      for (const unsigned low_bit : {0, 1}) {
        const unsigned byte = byte_of_slot(slot_of(low_bit, probe, hashes));
        used[hashes][low_bit].bytes[byte] = 255;
        used[hashes][low_bit].flags |= uint64_t{1} << byte;
      }
    }
  }
  return used;
}();

alignas(16) inline constexpr uint8_t kBitOfNibble[] = {1, 2, 4, 8, 16, 32, 64, 128,
                                                       1, 2, 4, 8, 16, 32, 64, 128};

inline constexpr auto kPlaces = [] {
  std::array<uint16_t, 256> places{};
  for (unsigned byte = 0; byte < 256; ++byte) places[byte] = place_of(byte);
  return places;
}();

// For each byte, a row of 256 bits: one half of a line, with that byte's bit set. Then an empty
// row.
struct HalfLines {
  alignas(64) uint8_t bytes[257 * 32];
};
inline constexpr HalfLines kHalfLines = [] {
  HalfLines lines{};
  for (unsigned byte = 0; byte < 256; ++byte) {
    const unsigned place = place_of(byte);
    lines.bytes[32 * byte + place / 256 * 16 + place % 128 / 8] = 1 << place % 8;
  }
  return lines;
}();

}  // namespace wilt
