// Parquet's design: a key sets one bit in each 32-bit word of a 256-bit block.
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "wilt/core/designs/split_block.cpp"
#include <hwy/foreach_target.h>

#include "wilt/core/designs/block.h"
#include "wilt/core/designs/kernels-inl.h"
#include "wilt/core/designs/odds.h"

HWY_BEFORE_NAMESPACE();
namespace wilt::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// From the Parquet format's BloomFilter.md.
alignas(32) constexpr uint32_t kParquetSalts[] = {0x47b6137b, 0x44974d91, 0x8824ad5b, 0xa2b7289d,
                                                  0x705495c7, 0x2df1424b, 0x9efc4947, 0x5c6bfb31};

HWY_INLINE uint64_t block_of(uint64_t hash, uint64_t blocks) { return (hash >> 32) * blocks >> 32; }

class Layout {
  using D = hn::CappedTag<uint32_t, 8>;
  static constexpr size_t kStep = hn::MaxLanes(D());

 public:
  explicit Layout(const View& view) : bytes_(view.bytes), blocks_(view.shape.blocks) {}

  HWY_INLINE uint8_t* find(uint64_t hash) const { return bytes_ + block_of(hash, blocks_) * 32; }
  HWY_INLINE void prefetch(const uint8_t* block) const { prefetch_block(block, 32); }

  HWY_INLINE void insert(uint8_t* block, const uint64_t& hash) const {
    auto* words = reinterpret_cast<uint32_t*>(block);
    for (size_t at = 0; at < 8; at += kStep) {
      hn::Store(hn::Load(D(), words + at) | mask(hash, at), D(), words + at);
    }
  }

  HWY_INLINE bool contains(const uint8_t* block, const uint64_t& hash) const {
    const auto* words = reinterpret_cast<const uint32_t*>(block);
    auto missing = hn::Zero(D());
    for (size_t at = 0; at < 8; at += kStep) {
      missing = missing | hn::AndNot(hn::Load(D(), words + at), mask(hash, at));
    }
    return hn::AllTrue(D(), missing == hn::Zero(D()));
  }

  HWY_INLINE void locate(uint64_t hash, uint64_t* bits) const {
    const uint64_t base = block_of(hash, blocks_) * 256;
    for (size_t word = 0; word < 8; ++word) {
      bits[word] = base + 32 * word + (static_cast<uint32_t>(hash) * kParquetSalts[word] >> 27);
    }
  }

 private:
  static HWY_INLINE hn::Vec<D> mask(uint32_t hash, size_t at) {
    return hn::Set(D(), 1) << hn::ShiftRight<27>(hn::Set(D(), hash) *
                                                 hn::Load(D(), kParquetSalts + at));
  }

  uint8_t* bytes_;
  uint64_t blocks_;
};

Kernels split_block_kernels(const Shape& shape) { return KernelsOf<Layout>::get(shape); }

}  // namespace
}  // namespace wilt::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wilt {

HWY_EXPORT(split_block_kernels);

constinit const Rules kSplitBlock{
    .name = "split-block",
    .block_bits = {256, 256},
    .hashes = {8, 8},
    // Only 32 bits choose the block. With more blocks than this, some would be favoured enough
    // to raise the rate by over 0.5%.
    .most_blocks = uint64_t{1} << 27,
    .model = [](double keys, double blocks, unsigned) -> RateModel {
      const double rate = binomial_loads(keys, blocks).mean_of([](double load) {
        return std::pow(fill_of(32, load).mean, 8) + load * kSameWordChance;
      });
      return [=](unsigned) { return rate; };
    },
    .kernels = [](const Shape& shape) { return HWY_DYNAMIC_DISPATCH(split_block_kernels)(shape); },
    .home = [](const View& view,
               uint64_t hash) { return HWY_NAMESPACE::block_of(hash, view.shape.blocks); },
    .moved = [](const Shape& shape, uint64_t hash,
                uint64_t block) { return with_candidate(hash, 0, block, shape.blocks); }};

}  // namespace wilt
#endif
