// A key goes to whichever of two blocks has fewer bits set, and a lookup asks both.
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "wilt/core/designs/two_choice.cpp"
#include <hwy/foreach_target.h>

#include "wilt/core/designs/atomic_block-inl.h"
#include "wilt/core/designs/block-inl.h"
#include "wilt/core/designs/bloom_design.h"
#include "wilt/core/designs/bloom_health.h"
#include "wilt/core/designs/kernels-inl.h"

HWY_BEFORE_NAMESPACE();
namespace wilt::detail::HWY_NAMESPACE {
namespace {

struct TwoBlocks {
  uint8_t *first, *second;
};

template <class Block>
HWY_INLINE bool prefers_second(const Block& block, TwoBlocks spot) {
  return block.set_bits(spot.second) < block.set_bits(spot.first);
}

template <class Block>
class Layout {
 public:
  explicit Layout(const View& view)
      : bytes_(view.bytes), blocks_(view.shape.blocks), block_(view.shape) {}

  HWY_INLINE TwoBlocks find(uint64_t hash) const {
    return {bytes_ + offset(hash, 0), bytes_ + offset(hash, 1)};
  }

  HWY_INLINE void prefetch(TwoBlocks spot) const {
    prefetch_block(spot.first, block_.bytes());
    prefetch_block(spot.second, block_.bytes());
  }

  HWY_INLINE void insert(TwoBlocks spot, const uint64_t& hash) const {
    if (contains(spot, hash)) return;  // or a repeated key would come to fill both blocks
    const bool second = prefers_second(block_, spot);
    // Arithmetic picks the block, since a branch would be mispredicted half of the time.
    block_.insert(spot.first + second * (spot.second - spot.first), hash);
  }

  HWY_INLINE bool contains(TwoBlocks spot, const uint64_t& hash) const {
    const bool in_first = block_.contains(spot.first, hash);
    const bool in_second = block_.contains(spot.second, hash);
    return in_first || in_second;
  }

 private:
  HWY_INLINE uint64_t offset(uint64_t hash, unsigned choice) const {
    return candidate(hash, choice, blocks_) * block_.bytes();
  }

  uint8_t* bytes_;
  uint64_t blocks_;
  Block block_;
};

template <class Block>
using KernelsFor = KernelsOf<Layout<Block>>;

Kernels two_choice_kernels(const Shape& shape) { return for_block_of<KernelsFor>(shape); }

template <class Block>
using AtomicKernelsFor = KernelsFor<AtomicBlock<Block>>;

Kernels two_choice_atomic_kernels(const Shape& shape) {
  return for_block_of<AtomicKernelsFor>(shape);
}

}  // namespace
}  // namespace wilt::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wilt::detail {

HWY_EXPORT(two_choice_kernels);
HWY_EXPORT(two_choice_atomic_kernels);

namespace {

// The share s[i] of blocks with at least i keys grows as s[i - 1]^2 - s[i]^2, since a key goes to
// such a block only if both of its choices are. After a few keys the curve only moves along.
Loads two_choice_loads(double mean) {
  // The keys after which it has settled, the loads followed, and the steps of Euler's method.
  constexpr size_t kSettled = 10, kLevels = kSettled + 8, kSteps = 400;
  const double first = std::max(0.0, std::floor(mean) - kSettled);
  std::vector<double> at_least(kLevels + 1);
  at_least[0] = 1;
  for (size_t step = 0; step < kSteps; ++step) {
    for (size_t i = kLevels - 1; i > 0; --i) {
      const double growth = at_least[i - 1] * at_least[i - 1] - at_least[i] * at_least[i];
      at_least[i] += growth * (mean - first) / kSteps;
    }
  }
  Loads loads{first, std::vector<double>(kLevels)};
  for (size_t i = 0; i < kLevels; ++i) loads.shares[i] = at_least[i] - at_least[i + 1];
  return loads;
}

class TwoChoice final : public BloomDesign {
 public:
  std::string_view name() const override { return "two-choice"; }

  RateModel model(double keys, double blocks, unsigned block_bits) const override {
    const RateModel one = block_model(two_choice_loads(keys / blocks), block_bits);
    return [=](unsigned probes) { return chance_of_any(one(probes), 2); };
  }

  Kernels kernels(const Shape& shape) const override {
    return HWY_DYNAMIC_DISPATCH(two_choice_kernels)(shape);
  }

  Kernels concurrent_kernels(const Shape& shape) const override {
    return HWY_DYNAMIC_DISPATCH(two_choice_atomic_kernels)(shape);
  }

  Health health(const View& view, double false_alarm) const override {
    return health_of_blocks(view, {.balanced = true, .blocks_asked = 2}, false_alarm);
  }

  Placement place(const View& view, uint64_t hash) const override {
    const uint64_t first = candidate(hash, 0, view.shape.blocks);
    const uint64_t second = candidate(hash, 1, view.shape.blocks);
    const bool overflowed = HWY_NAMESPACE::prefers_second(HWY_NAMESPACE::AnyBlock(view.shape),
                                                          {view.block(first), view.block(second)});
    return {overflowed ? second : first, overflowed};
  }

  std::vector<uint64_t> bits_read(const View& view, uint64_t hash) const override {
    const Shape& shape = view.shape;
    std::vector<uint64_t> bits(2 * shape.probes());
    for (const unsigned choice : {0, 1}) {
      locate_in_block(shape, candidate(hash, choice, shape.blocks), hash,
                      &bits[choice * shape.probes()]);
    }
    return bits;
  }
};

}  // namespace

const DesignSpec& two_choice_spec() {
  static const TwoChoice spec;
  return spec;
}

}  // namespace wilt::detail
#endif
