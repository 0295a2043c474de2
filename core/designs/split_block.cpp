// Parquet's design: a key sets one bit in each 32-bit word of a 256-bit block.
#include "wilt/core/designs/split_block.h"

#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "wilt/core/designs/split_block.cpp"
#include <hwy/foreach_target.h>

#include "wilt/core/designs/atomic_block-inl.h"
#include "wilt/core/designs/bloom_design.h"
#include "wilt/core/designs/bloom_health.h"
#include "wilt/core/designs/kernels-inl.h"

HWY_BEFORE_NAMESPACE();
namespace wilt::detail::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using namespace split_block;

class ParquetBlock {
  using D = hn::CappedTag<uint32_t, kWords>;
  using D8 = hn::Repartition<uint8_t, D>;
  static constexpr size_t kStep = hn::MaxLanes(D());

 public:
  explicit ParquetBlock(const Shape&) {}

  static constexpr size_t bytes() { return kBlockBits / 8; }

  HWY_INLINE void insert(uint8_t* block, const uint64_t& hash) const {
    for (size_t word = 0; word < kWords; word += kStep) {
      hn::Store(hn::BitCast(D8(), load(block, word) | mask(hash, word)), D8(), block + 4 * word);
    }
  }

  HWY_INLINE bool contains(const uint8_t* block, const uint64_t& hash) const {
    auto missing = hn::Zero(D());
    for (size_t word = 0; word < kWords; word += kStep) {
      missing = missing | hn::AndNot(load(block, word), mask(hash, word));
    }
    return hn::AllTrue(D(), missing == hn::Zero(D()));
  }

 private:
  static HWY_INLINE hn::Vec<D> load(const uint8_t* block, size_t word) {
    return hn::BitCast(D(), hn::LoadU(D8(), block + 4 * word));
  }

  static HWY_INLINE hn::Vec<D> mask(uint32_t hash, size_t word) {
    const auto products = hn::Set(D(), hash) * hn::Load(D(), kFactors + word);
    return hn::Set(D(), 1) << hn::ShiftRight<kShift>(products);
  }
};

Kernels split_block_kernels(const Shape& shape) {
  return KernelsOf<OneBlock<ParquetBlock, block_of>>::get(shape);
}
Kernels split_block_atomic_kernels(const Shape& shape) {
  return KernelsOf<OneBlock<AtomicBlock<ParquetBlock>, block_of>>::get(shape);
}

}  // namespace
}  // namespace wilt::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wilt::detail {

HWY_EXPORT(split_block_kernels);
HWY_EXPORT(split_block_atomic_kernels);

namespace {

using namespace split_block;

class SplitBlock final : public BloomDesign {
 public:
  std::string_view name() const override { return "split-block"; }

  // Only 32 bits choose the block. With more blocks than this, some would be favoured enough to
  // raise the rate by over 0.5%.
  DesignLimits limits() const override {
    return {.block_bits = {kBlockBits, kBlockBits},
            .probes = {kWords, kWords},
            .most_blocks = uint64_t{1} << 27};
  }

  RateModel model(double keys, double blocks, unsigned) const override {
    const double rate = binomial_loads(keys, blocks).mean_of([](double load) {
      return std::pow(fill_moments(kWordBits, load).mean, kWords) + load * kSameWordChance;
    });
    return [=](unsigned) { return rate; };
  }

  Kernels kernels(const Shape& shape) const override {
    return HWY_DYNAMIC_DISPATCH(split_block_kernels)(shape);
  }

  Kernels concurrent_kernels(const Shape& shape) const override {
    return HWY_DYNAMIC_DISPATCH(split_block_atomic_kernels)(shape);
  }

  Health health(const View& view, double false_alarm) const override {
    return health_of_blocks(view, {.parts = kWords, .stripe_bits = kWordBits}, false_alarm);
  }

  Placement place(const View& view, uint64_t hash) const override {
    return {block_of(hash, view.shape.blocks)};
  }

  std::vector<uint64_t> bits_read(const View& view, uint64_t hash) const override {
    std::vector<uint64_t> bits(kWords);
    for (unsigned word = 0; word < kWords; ++word)
      bits[word] = bit_of(hash, word, view.shape.blocks);
    return bits;
  }
};

}  // namespace

const DesignSpec& split_block_spec() {
  static const SplitBlock spec;
  return spec;
}

}  // namespace wilt::detail
#endif
