// What an adversary who has read the source knows of a core design: which bits a hash sets, and
// how to aim one.
#pragma once

#include <optional>
#include <span>

#include "wilt/core/detail/storage.h"

namespace wilt {

struct BitModel {
  // Writes a position for each probe of each hash. Of several blocks, it takes the last choice.
  void (*locate)(const detail::View& view, std::span<const uint64_t> hashes, uint64_t* bits);

  // A hash whose last choice is the block `place`, and that sets the same bits in it as `hash`
  // does. Without blocks, a hash that sets the bit `place`.
  uint64_t (*aim)(const Shape& shape, uint64_t hash, uint64_t place);
};

// `solved` has none, since its keys set no bits of their own.
std::optional<BitModel> bit_model_of(Design design);

}  // namespace wilt
