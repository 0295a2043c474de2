// Where `classic` puts a key's bits.
#pragma once

#include "wilt/core/designs/block.h"

namespace wilt::detail {

// Returns a probe's bit, and moves the hash on to the next probe. Each is scaled afresh from all 64
// bits. Double hashing would be as fast, but repeats whole patterns in a small array.
inline uint64_t next_classic_bit(uint64_t& hash, uint64_t array_bits) {
  const uint64_t bit = scale(hash, array_bits);
  hash *= kWordFactor;
  return bit;
}

}  // namespace wilt::detail
