// What the Bloom designs share: given a model of its rate, each is sized by one search.
#pragma once

#include "wilt/core/designs/block.h"
#include "wilt/core/designs/bloom_rate.h"
#include "wilt/core/designs/design.h"

namespace wilt::detail {

class BloomDesign : public DesignSpec {
 public:
  // Those of the block in block.h.
  DesignLimits limits() const override {
    return {.block_bits = {kLeastBlockBits, kMostBlockBits},
            .probes = {1, kSlots},
            .most_blocks = uint64_t{1} << 31};
  }

  uint64_t bytes(const Shape& shape) const final;
  Shape shape_for_rate(const SizeRequest& request, double rate) const final;
  Shape shape_for_bits(const SizeRequest& request, double bits_per_key) const final;
  Cost cost_of_rate(const SizeRequest& request, double rate) const final;
  double expected_rate(const Shape& shape) const final;

  virtual RateModel model(double keys, double blocks, unsigned block_bits) const = 0;

  // For each block. All the metadata is padded to whole blocks.
  virtual unsigned metadata_bytes() const { return 0; }

 protected:
  ~BloomDesign() = default;
};

}  // namespace wilt::detail
