// Judges a Bloom filter by its set bits.
#pragma once

#include <functional>

#include "wilt/core/designs/block.h"
#include "wilt/core/detail/storage.h"

namespace wilt::detail {

// How ordinary keys fill a design's blocks, and how lookups read them.
struct FillModel {
  // A block's stripes belong to its parts in turn, and the parts share a key's probes equally.
  unsigned parts = 2, stripe_bits = kLaneBits;
  bool balanced = false;      // keys are steered to the emptier blocks
  double variant_gain = 0;    // see block_model()
  unsigned blocks_asked = 1;  // by a lookup, which says yes if any of them does
  // The lookups that a block gets, over the mean. If it is empty, all get the same.
  std::function<double(uint64_t block)> traffic;
};

Health health_of_blocks(const View& view, const FillModel& model, double false_alarm);

// For probes that land anywhere in the array.
Health health_of_array(const View& view, double false_alarm);

}  // namespace wilt::detail
