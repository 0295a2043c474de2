// What a design consists of. Each is one file in this folder, and one line in rules_of().
#pragma once

#include <functional>
#include <vector>

#include "wilt/core/hash.h"
#include "wilt/core/shape.h"

namespace wilt {

// A filter's memory: the bit array, then a build-once design's table.
struct View {
  Shape shape;
  uint8_t* bytes = nullptr;

  uint8_t* block(uint64_t index) const { return bytes + index * (shape.block_bits / 8); }
  uint8_t* table() const { return block(shape.blocks); }
};

// A design's calls, compiled for the processor at hand and for one kind of shape.
struct Kernels {
  void (*insert)(const View&, uint64_t hash);
  bool (*contains)(const View&, uint64_t hash);
  void (*insert_batch)(const View&, const Hasher&, const Keys&);
  void (*contains_batch)(const View&, const Hasher&, const Keys&, uint8_t* answers);
  // Writes shape.hashes bit positions for each hash, in the block of its last choice.
  void (*locate)(const View&, const uint64_t* hashes, size_t count, uint64_t* bits);
};

// The false-positive rate of a filter of some size, given its number of hashes.
using RateModel = std::function<double(unsigned hashes)>;

struct Range {
  uint64_t least, most;
};

struct Rules {
  std::string_view name;
  Range block_bits{256, 4096};
  Range hashes{1, 32};
  uint64_t most_blocks = uint64_t{1} << 31;
  unsigned choices = 1;      // the blocks that a key may go to
  unsigned table_bytes = 0;  // for each block: its threshold, and then its variant

  RateModel (*model)(double keys, double blocks, unsigned block_bits);
  Kernels (*kernels)(const Shape&);

  // The block that an insert would now put this hash in.
  uint64_t (*home)(const View&, uint64_t hash);
  // A hash whose last choice is `block`, and that sets the same bits in it as `hash` does.
  uint64_t (*moved)(const Shape&, uint64_t hash, uint64_t block);
};

extern const Rules kClassic, kBlocked, kSplitBlock, kTwoChoice, kThreshold, kThreshold3, kPacked;

const Rules& rules_of(Design design);

}  // namespace wilt
