// The balanced designs: their lookups, and the filling of one block.
#include "wilt/core/designs/balanced.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "wilt/core/designs/balanced.cpp"
#include <hwy/foreach_target.h>

#include "wilt/core/designs/block-inl.h"
#include "wilt/core/designs/bloom_design.h"
#include "wilt/core/designs/bloom_health.h"
#include "wilt/core/designs/kernels-inl.h"
#include "wilt/core/designs/variants-inl.h"

HWY_BEFORE_NAMESPACE();
namespace wilt::detail::HWY_NAMESPACE {
namespace {

template <class Block, Balancing kBalancing>
class Layout {
 public:
  explicit Layout(const View& view)
      : bytes_(view.bytes),
        metadata_(view.metadata()),
        blocks_(view.shape.blocks),
        block_(view.shape) {}

  HWY_INLINE uint8_t* find(uint64_t& hash) const {
    const uint64_t index = accepting_block(kBalancing, hash, metadata_, blocks_);
    if constexpr (kBalancing.has_variants) hash = vary(hash, kBalancing.variant(metadata_, index));
    return bytes_ + index * block_.bytes();
  }
  HWY_INLINE void prefetch(const uint8_t* block) const { prefetch_block(block, block_.bytes()); }
  HWY_INLINE bool contains(const uint8_t* block, const uint64_t& hash) const {
    return block_.contains(block, hash);
  }

 private:
  uint8_t* bytes_;
  uint8_t* metadata_;
  uint64_t blocks_;
  Block block_;
};

template <Balancing kBalancing>
struct KernelsUnder {
  template <class Block>
  using For = KernelsOf<Layout<Block, kBalancing>>;
};

Kernels threshold_kernels(const Shape& shape) {
  return for_block_of<KernelsUnder<kThreshold>::For>(shape);
}
Kernels threshold3_kernels(const Shape& shape) {
  return for_block_of<KernelsUnder<kThreshold3>::For>(shape);
}
Kernels packed_kernels(const Shape& shape) {
  return for_block_of<KernelsUnder<kPacked>::For>(shape);
}

template <class Block>
struct FillerFor {
  static FillBlock get(const Shape&) { return fill; }

  static void fill(Balancing balancing, const View& view, uint64_t index,
                   std::span<const uint64_t> hashes) {
    uint8_t variant = 0;
    if (balancing.has_variants) {
      variant = sparsest_variant<Block>(view.shape, hashes);
      balancing.variant(view.metadata(), index) = variant;
    }
    const Block block(view.shape);
    uint8_t* bytes = view.block(index);
    for (const uint64_t hash : hashes) block.insert(bytes, vary(hash, variant));
  }
};

FillBlock block_filler(const Shape& shape) { return for_block_of<FillerFor>(shape); }

}  // namespace
}  // namespace wilt::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wilt::detail {

HWY_EXPORT(threshold_kernels);
HWY_EXPORT(threshold3_kernels);
HWY_EXPORT(packed_kernels);
HWY_EXPORT(block_filler);

namespace {

class Balanced final : public BloomDesign, BuildSteps {
 public:
  using KernelsFor = Kernels (*)(const Shape&);

  Balanced(std::string_view name, Balancing balancing, KernelsFor kernels_for)
      : name_(name), balancing_(balancing), kernels_for_(kernels_for) {}

  std::string_view name() const override { return name_; }
  unsigned metadata_bytes() const override { return balancing_.metadata_bytes(); }
  Kernels kernels(const Shape& shape) const override { return kernels_for_(shape); }

  RateModel model(double keys, double blocks, unsigned block_bits) const override {
    return balanced_model(balancing_, keys, blocks, block_bits);
  }

  const BuildSteps* build_steps() const override { return this; }
  void sort_distinct(std::vector<uint64_t>& hashes) const override { sort_by_rank(hashes); }

  Storage build(const Shape& shape, std::span<const uint64_t> hashes) const override {
    Storage storage(shape);
    build_balanced(balancing_, storage.view(), hashes, HWY_DYNAMIC_DISPATCH(block_filler)(shape));
    return storage;
  }

  Health health(const View& view, double false_alarm) const override {
    const std::vector<double> traffic = traffic_by_threshold(balancing_, view);
    const auto of_block = [&](uint64_t block) {
      return traffic[balancing_.threshold(view.metadata(), block)];
    };
    return health_of_blocks(
        view, {.balanced = true, .variant_gain = balancing_.variant_gain(), .traffic = of_block},
        false_alarm);
  }

  Placement place(const View& view, uint64_t hash) const override {
    const uint64_t block = accepting_block(balancing_, hash, view.metadata(), view.shape.blocks);
    return {block, block != candidate(hash, 0, view.shape.blocks)};
  }

  std::vector<uint64_t> bits_read(const View& view, uint64_t hash) const override {
    const Shape& shape = view.shape;
    const uint64_t home = place(view, hash).block;
    const uint8_t variant = balancing_.has_variants ? balancing_.variant(view.metadata(), home) : 0;
    std::vector<uint64_t> bits = bits_in_block(shape, home, vary(hash, variant));
    // A last choice has no threshold to read, but may have a variant.
    const unsigned entries = balancing_.has_variants ? balancing_.choices : balancing_.choices - 1;
    for (unsigned choice = 0; choice < entries; ++choice) {
      const uint64_t block = candidate(hash, choice, shape.blocks);
      bits.push_back(shape.array_bits() + 8 * block * metadata_bytes());
      if (block == home) break;
    }
    return bits;
  }

 private:
  std::string_view name_;
  Balancing balancing_;
  KernelsFor kernels_for_;
};

}  // namespace

const DesignSpec& threshold_spec() {
  static const Balanced spec("threshold", kThreshold, [](const Shape& shape) {
    return HWY_DYNAMIC_DISPATCH(threshold_kernels)(shape);
  });
  return spec;
}

const DesignSpec& threshold3_spec() {
  static const Balanced spec("threshold3", kThreshold3, [](const Shape& shape) {
    return HWY_DYNAMIC_DISPATCH(threshold3_kernels)(shape);
  });
  return spec;
}

const DesignSpec& packed_spec() {
  static const Balanced spec("packed", kPacked, [](const Shape& shape) {
    return HWY_DYNAMIC_DISPATCH(packed_kernels)(shape);
  });
  return spec;
}

}  // namespace wilt::detail
#endif
