// Bloom's own design: a key's bits lie anywhere in the array.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "wilt/core/designs/classic.cpp"
#include "wilt/core/designs/classic.h"

#include <hwy/foreach_target.h>

#include "wilt/core/designs/bloom_design.h"
#include "wilt/core/designs/bloom_health.h"
#include "wilt/core/designs/kernels-inl.h"

HWY_BEFORE_NAMESPACE();
namespace wilt::detail::HWY_NAMESPACE {
namespace {

template <bool kAtomic>
class Layout {
 public:
  explicit Layout(const View& view)
      : bytes_(view.bytes), bits_(view.shape.array_bits()), probes_(view.shape.probes()) {}

  HWY_INLINE uint64_t find(uint64_t hash) const { return hash; }

  HWY_INLINE void prefetch(uint64_t hash) const {
    if (bits_ < kCachedBits) return;
    for (unsigned i = 0; i < probes_; ++i)
      prefetch_line(bytes_ + next_classic_bit(hash, bits_) / 8);
  }

  HWY_INLINE void insert(uint64_t, uint64_t hash) const {
    for (unsigned i = 0; i < probes_; ++i) {
      const uint64_t bit = next_classic_bit(hash, bits_);
      if constexpr (kAtomic) {
        or_atomically(bytes_ + bit / 64 * 8, uint64_t{1} << bit % 64);
      } else {
        bytes_[bit / 8] |= 1 << bit % 8;
      }
    }
  }

  // An early exit would be mispredicted more often than it would pay.
  HWY_INLINE bool contains(uint64_t, uint64_t hash) const {
    uint64_t found = 1;
    for (unsigned i = 0; i < probes_; ++i) {
      const uint64_t bit = next_classic_bit(hash, bits_);
      const uint8_t* word = bytes_ + bit / 64 * 8;
      found &= (kAtomic ? load_atomically(word) : load_word(word)) >> bit % 64;
    }
    return found;
  }

 private:
  static constexpr uint64_t kCachedBits = 8 << 20;  // a smaller array needs no prefetching

  uint8_t* bytes_;
  uint64_t bits_;
  unsigned probes_;
};

Kernels classic_kernels(const Shape& shape) { return KernelsOf<Layout<false>>::get(shape); }
Kernels classic_atomic_kernels(const Shape& shape) { return KernelsOf<Layout<true>>::get(shape); }

}  // namespace
}  // namespace wilt::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wilt::detail {

HWY_EXPORT(classic_kernels);
HWY_EXPORT(classic_atomic_kernels);

namespace {

// It has no blocks, and its shape counts 64-bit words in their place.
class Classic final : public BloomDesign {
 public:
  std::string_view name() const override { return "classic"; }
  bool has_blocks() const override { return false; }

  DesignLimits limits() const override {
    return {.block_bits = {64, 64}, .probes = {1, 64}, .most_blocks = uint64_t{1} << 34};
  }

  RateModel model(double keys, double words, unsigned word_bits) const override {
    return [=](unsigned probes) {
      return hit_chance(fill_moments(word_bits * words, keys * probes), probes);
    };
  }

  Kernels kernels(const Shape& shape) const override {
    return HWY_DYNAMIC_DISPATCH(classic_kernels)(shape);
  }

  Kernels concurrent_kernels(const Shape& shape) const override {
    return HWY_DYNAMIC_DISPATCH(classic_atomic_kernels)(shape);
  }

  Health health(const View& view, double false_alarm) const override {
    return health_of_array(view, false_alarm);
  }

  Placement place(const View&, uint64_t) const override { return {}; }

  std::vector<uint64_t> bits_read(const View& view, uint64_t hash) const override {
    std::vector<uint64_t> bits(view.shape.probes());
    for (uint64_t& bit : bits) bit = next_classic_bit(hash, view.shape.array_bits());
    return bits;
  }
};

}  // namespace

const DesignSpec& classic_spec() {
  static const Classic spec;
  return spec;
}

}  // namespace wilt::detail
#endif
