// Searching for few keys that set every bit of a block.
//
// The first keys of a cover are easy to find, and the last ones hard. So a small pool settles the
// easy part, and a much longer search keeps only candidates that do well on what is left.
#pragma once

#include "wilt/attacks/search/search.h"

namespace wilt {

// The second search may add twice as many keys to a pool as the first.
inline constexpr uint64_t kPoolGrowth = 3;

struct Effort {
  uint64_t seen;    // candidates for each block
  uint64_t pooled;  // of which so many make the first pool
  uint64_t steps;   // of local search
};

struct Saturation {
  KeyList keys;
  uint64_t bits = 0;  // that they set
};

// For each of these blocks.
std::vector<Saturation> saturate_blocks(Attacker& attacker, std::span<const uint64_t> blocks,
                                        Effort effort);

// With keys from all blocks, as if they lay in one.
Saturation saturate_any_block(Attacker& attacker, Effort effort);

}  // namespace wilt
