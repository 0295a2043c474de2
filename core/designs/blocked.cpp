// A key's bits lie in one block, so that a lookup reads one cache line.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "wilt/core/designs/blocked.cpp"
#include <hwy/foreach_target.h>

#include "wilt/core/designs/atomic_block-inl.h"
#include "wilt/core/designs/block-inl.h"
#include "wilt/core/designs/bloom_design.h"
#include "wilt/core/designs/bloom_health.h"
#include "wilt/core/designs/kernels-inl.h"

HWY_BEFORE_NAMESPACE();
namespace wilt::detail::HWY_NAMESPACE {
namespace {

uint64_t first_choice(uint64_t hash, uint64_t blocks) { return candidate(hash, 0, blocks); }

template <class Block>
using KernelsFor = KernelsOf<OneBlock<Block, first_choice>>;

Kernels blocked_kernels(const Shape& shape) { return for_block_of<KernelsFor>(shape); }

template <class Block>
using AtomicKernelsFor = KernelsFor<AtomicBlock<Block>>;

Kernels blocked_atomic_kernels(const Shape& shape) { return for_block_of<AtomicKernelsFor>(shape); }

}  // namespace
}  // namespace wilt::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wilt::detail {

HWY_EXPORT(blocked_kernels);
HWY_EXPORT(blocked_atomic_kernels);

namespace {

class Blocked final : public BloomDesign {
 public:
  std::string_view name() const override { return "blocked"; }

  RateModel model(double keys, double blocks, unsigned block_bits) const override {
    return block_model(binomial_loads(keys, blocks), block_bits);
  }

  Kernels kernels(const Shape& shape) const override {
    return HWY_DYNAMIC_DISPATCH(blocked_kernels)(shape);
  }

  Kernels concurrent_kernels(const Shape& shape) const override {
    return HWY_DYNAMIC_DISPATCH(blocked_atomic_kernels)(shape);
  }

  Health health(const View& view, double false_alarm) const override {
    return health_of_blocks(view, {}, false_alarm);
  }

  Placement place(const View& view, uint64_t hash) const override {
    return {candidate(hash, 0, view.shape.blocks)};
  }

  std::vector<uint64_t> bits_read(const View& view, uint64_t hash) const override {
    return bits_in_block(view.shape, place(view, hash).block, hash);
  }
};

}  // namespace

const DesignSpec& blocked_spec() {
  static const Blocked spec;
  return spec;
}

}  // namespace wilt::detail
#endif
