// From the bits that some keys set, to the shape of the bit array.
#pragma once

#include <algorithm>
#include <optional>

#include "wilt/checking/layout/layout.h"

namespace wilt {

struct BitRange {
  uint64_t first = UINT64_MAX, last = 0;  // both included; empty at first

  bool holds(uint64_t bit) const { return bit >= first && bit <= last; }
  void include(uint64_t bit) {
    first = std::min(first, bit);
    last = std::max(last, bit);
  }
};

// How bits as they are seen, in saved bytes say, map to positions in the array.
struct Placement {
  Layout layout;
  std::optional<unsigned> bit_in_byte;  // if each bit takes a whole byte, the one that changes
  uint64_t shift = 0;   // added to a bit's number, so that words start at multiples of their size
  uint64_t swap = 0;    // then XORed into it, to undo the order of bits and bytes within a word
  uint64_t origin = 0;  // the array's first bit, once in order

  uint64_t in_order(uint64_t seen) const {
    return ((bit_in_byte ? seen / 8 : seen) + shift) ^ swap;
  }

  // Gives layout.bits or more for a bit that is no part of the array.
  uint64_t position(uint64_t seen) const {
    return bit_in_byte && seen % 8 != *bit_in_byte ? UINT64_MAX : in_order(seen) - origin;
  }
};

// Finds the extent of the array, and its blocks if it has any.
// `samples` has the bits of a few hundred keys, `used` spans all that keys were seen to set, and
// `room` is how many bits there are to see.
Placement infer_placement(const Positions& samples, BitRange used, uint64_t room);

// Throws Skip unless most keys set about as many bits as each other, which fingerprints do not.
void require_steady_probes(const Positions& samples);

}  // namespace wilt
