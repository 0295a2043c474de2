// Tables that restate block.h for a 512-bit block in vectors.
#pragma once

#include <array>

#include "wilt/core/designs/block.h"

namespace wilt::detail {

// Even slots in the low 128 bits of the product, and odd ones in the high.
alignas(32) inline constexpr uint32_t kLaneFactors[] = {
    kSlotFactors[0], kSlotFactors[2], kSlotFactors[4], kSlotFactors[6],
    kSlotFactors[1], kSlotFactors[3], kSlotFactors[5], kSlotFactors[7]};

// Where a slot's byte is, in the products of the two words laid end to end.
constexpr unsigned byte_of_slot(unsigned slot) {
  const unsigned word = slot / kSlotsPerWord, lane = slot % 2, product = slot % 8 / 2;
  return 32 * word + 16 * lane + 4 * product + (takes_top_byte(slot) ? 3 : 2);
}

// Which of those bytes are probes, by the number of probes and the hash's lowest bit.
struct UsedSlots {
  alignas(64) uint8_t bytes[64];  // 0 or 255
  uint64_t flags;                 // the same, a bit each
};
inline constexpr auto kUsedSlots = [] {
  std::array<std::array<UsedSlots, 2>, kSlots + 1> used{};
  for (unsigned probes = 1; probes <= kSlots; ++probes) {
    for (unsigned probe = 0; probe < probes; ++probe) {
      for (const unsigned low_bit : {0, 1}) {
        const unsigned byte = byte_of_slot(slot_of(low_bit, probe, probes));
        used[probes][low_bit].bytes[byte] = 255;
        used[probes][low_bit].flags |= uint64_t{1} << byte;
      }
    }
  }
  return used;
}();

alignas(16) inline constexpr uint8_t kBitOfNibble[] = {1, 2, 4, 8, 16, 32, 64, 128,
                                                       1, 2, 4, 8, 16, 32, 64, 128};

// For each byte, a row of 256 bits: one half of a line, with that byte's bit set. Then an empty
// row.
inline constexpr unsigned kRowBytes = 32, kEmptyRow = 256 * kRowBytes;
struct HalfLines {
  alignas(64) uint8_t bytes[kEmptyRow + kRowBytes];
};
inline constexpr HalfLines kHalfLines = [] {
  HalfLines lines{};
  for (unsigned byte = 0; byte < 256; ++byte) {
    const unsigned place = place_of(byte);
    lines.bytes[kRowBytes * byte + place / 256 * 16 + place % 128 / 8] = 1 << place % 8;
  }
  return lines;
}();

}  // namespace wilt::detail
