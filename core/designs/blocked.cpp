// A key's bits lie in one block, so that a lookup reads one cache line.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "wilt/core/designs/blocked.cpp"
#include <hwy/foreach_target.h>

#include "wilt/core/designs/block-inl.h"
#include "wilt/core/designs/kernels-inl.h"
#include "wilt/core/designs/odds.h"

HWY_BEFORE_NAMESPACE();
namespace wilt::HWY_NAMESPACE {
namespace {

template <class Block>
class Layout {
 public:
  explicit Layout(const View& view)
      : bytes_(view.bytes), blocks_(view.shape.blocks), block_(view.shape) {}

  HWY_INLINE uint8_t* find(uint64_t hash) const {
    return bytes_ + candidate(hash, 0, blocks_) * block_.bytes();
  }
  HWY_INLINE void prefetch(const uint8_t* block) const { prefetch_block(block, block_.bytes()); }
  HWY_INLINE void insert(uint8_t* block, const uint64_t& hash) const { block_.insert(block, hash); }
  HWY_INLINE bool contains(const uint8_t* block, const uint64_t& hash) const {
    return block_.contains(block, hash);
  }
  HWY_INLINE void locate(uint64_t hash, uint64_t* bits) const {
    block_.locate(hash, candidate(hash, 0, blocks_) * block_.bytes() * 8, bits);
  }

 private:
  uint8_t* bytes_;
  uint64_t blocks_;
  Block block_;
};

template <class Block>
using Job = KernelsOf<Layout<Block>>;

Kernels blocked_kernels(const Shape& shape) { return for_block_of<Job>(shape); }

}  // namespace
}  // namespace wilt::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wilt {

HWY_EXPORT(blocked_kernels);

constinit const Rules kBlocked{
    .name = "blocked",
    .model =
        [](double keys, double blocks, unsigned block_bits) {
          return block_model(binomial_loads(keys, blocks), block_bits);
        },
    .kernels = [](const Shape& shape) { return HWY_DYNAMIC_DISPATCH(blocked_kernels)(shape); },
    .home = [](const View& view, uint64_t hash) { return candidate(hash, 0, view.shape.blocks); },
    .moved = [](const Shape& shape, uint64_t hash,
                uint64_t block) { return with_candidate(hash, 0, block, shape.blocks); }};

}  // namespace wilt
#endif
