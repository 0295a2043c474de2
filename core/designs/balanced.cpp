// Lookups in the build-once designs, and the filling of one block.
#include "wilt/core/designs/balanced.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "wilt/core/designs/balanced.cpp"
#include <hwy/foreach_target.h>

#include "wilt/core/designs/block-inl.h"
#include "wilt/core/designs/kernels-inl.h"
#include "wilt/core/designs/variants-inl.h"

HWY_BEFORE_NAMESPACE();
namespace wilt::HWY_NAMESPACE {
namespace {

template <class Block, unsigned kChoices, unsigned kTableBytes>
class Layout {
 public:
  explicit Layout(const View& view)
      : bytes_(view.bytes), table_(view.table()), blocks_(view.shape.blocks), block_(view.shape) {}

  HWY_INLINE uint8_t* find(uint64_t& hash) const {
    const uint64_t index = accepting_block(hash, table_, blocks_, kChoices, kTableBytes);
    if constexpr (kTableBytes == 2) hash = vary(hash, table_[2 * index + 1]);
    return bytes_ + index * block_.bytes();
  }
  HWY_INLINE void prefetch(const uint8_t* block) const { prefetch_block(block, block_.bytes()); }
  HWY_INLINE bool contains(const uint8_t* block, const uint64_t& hash) const {
    return block_.contains(block, hash);
  }

  HWY_INLINE void locate(uint64_t hash, uint64_t* bits) const {
    const uint64_t index = candidate(hash, kChoices - 1, blocks_);
    if constexpr (kTableBytes == 2) hash = vary(hash, table_[2 * index + 1]);
    block_.locate(hash, index * block_.bytes() * 8, bits);
  }

 private:
  uint8_t* bytes_;
  const uint8_t* table_;
  uint64_t blocks_;
  Block block_;
};

template <class Block>
struct KernelsJob {
  static Kernels get(const Shape& shape) {
    if (shape.design == Design::threshold) return KernelsOf<Layout<Block, 2, 1>>::get(shape);
    if (shape.design == Design::threshold3) return KernelsOf<Layout<Block, 3, 1>>::get(shape);
    return KernelsOf<Layout<Block, 3, 2>>::get(shape);
  }
};

template <class Block>
struct FillJob {
  static FillBlock get(const Shape&) { return fill; }

  static void fill(const View& view, uint64_t index, std::span<const uint64_t> hashes) {
    uint8_t variant = 0;
    if (view.shape.design == Design::packed) {
      variant = view.table()[2 * index + 1] = sparsest_variant<Block>(view.shape, hashes);
    }
    const Block block(view.shape);
    uint8_t* bytes = view.block(index);
    for (const uint64_t hash : hashes) block.insert(bytes, vary(hash, variant));
  }
};

Kernels balanced_kernels(const Shape& shape) { return for_block_of<KernelsJob>(shape); }
FillBlock filler(const Shape& shape) { return for_block_of<FillJob>(shape); }

}  // namespace
}  // namespace wilt::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wilt {

HWY_EXPORT(balanced_kernels);
HWY_EXPORT(filler);

FillBlock block_filler(const Shape& shape) { return HWY_DYNAMIC_DISPATCH(filler)(shape); }

namespace {

// Of the hashes that would do, takes one of the highest rank: its earlier choices will refuse it.
uint64_t moved_to_last_choice(const Shape& shape, uint64_t hash, uint64_t block) {
  const unsigned last = rules_of(shape.design).choices - 1;
  uint64_t best = with_candidate(hash, last, block, shape.blocks);
  for (unsigned which = 1; which < 4 * kRanks && rank_of(best) < kRanks - 1; ++which) {
    const uint64_t other = with_candidate(hash, last, block, shape.blocks, which);
    if (rank_of(other) > rank_of(best)) best = other;
  }
  return best;
}

template <Design kDesign, unsigned kChoices, unsigned kTableBytes>
constexpr Rules balanced(std::string_view name) {
  return {
      .name = name,
      .choices = kChoices,
      .table_bytes = kTableBytes,
      .model =
          [](double keys, double blocks, unsigned block_bits) {
            return balanced_model(kDesign, keys, blocks, block_bits);
          },
      .kernels = [](const Shape& shape) { return HWY_DYNAMIC_DISPATCH(balanced_kernels)(shape); },
      .home =
          [](const View& view, uint64_t hash) {
            return accepting_block(hash, view.table(), view.shape.blocks, kChoices, kTableBytes);
          },
      .moved = moved_to_last_choice};
}

}  // namespace

constinit const Rules kThreshold = balanced<Design::threshold, 2, 1>("threshold");
constinit const Rules kThreshold3 = balanced<Design::threshold3, 3, 1>("threshold3");
constinit const Rules kPacked = balanced<Design::packed, 3, 2>("packed");

}  // namespace wilt
#endif
