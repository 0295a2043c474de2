// Learning where a target keeps its bits.
#pragma once

#include <cstdint>
#include <vector>

#include "wilt/base/random.h"
#include "wilt/targets/target.h"

namespace wilt {

struct Layout {
  uint64_t bits = 0;        // in the bit array
  uint64_t block_bits = 0;  // 0 if a key's bits may lie anywhere
  unsigned probes = 0;

  uint64_t blocks() const { return block_bits == 0 ? 0 : bits / block_bits; }
};

// How many bits are set in each block.
struct BlockFills {
  // An array without blocks is counted in stretches of a cache line.
  static constexpr uint64_t kStretchBits = 512;

  BlockFills() = default;
  explicit BlockFills(Layout of)
      : layout(of),
        width(of.block_bits != 0 ? of.block_bits : kStretchBits),
        set_bits(of.bits / width) {}

  // Counts one set bit, if it lies in a whole stretch.
  void count(uint64_t position) {
    if (position / width < set_bits.size()) ++set_bits[position / width];
  }

  Layout layout;
  uint64_t width = 0;              // block_bits; or, without blocks, kStretchBits
  std::vector<uint32_t> set_bits;  // in each whole stretch of that width
};

// The fills of a fresh filter that holds `keys`, from its saved bytes or else from wilt_locate.
// Works on a filter that seeds itself. Throws Skip, with the reason, if there is no way to see the
// bits or if inserts do anything but set them.
BlockFills measure_fills(Target& target, Setting setting, Keys keys, Random& random);

}  // namespace wilt
