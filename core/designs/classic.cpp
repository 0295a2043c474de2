// Bloom's own design: a key's bits lie anywhere in the array.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "wilt/core/designs/classic.cpp"
#include <hwy/foreach_target.h>

#include "wilt/core/designs/block.h"
#include "wilt/core/designs/kernels-inl.h"
#include "wilt/core/designs/odds.h"

HWY_BEFORE_NAMESPACE();
namespace wilt::HWY_NAMESPACE {
namespace {

class Layout {
 public:
  explicit Layout(const View& view)
      : bytes_(view.bytes), bits_(view.shape.array_bits()), hashes_(view.shape.hashes) {}

  HWY_INLINE uint64_t find(uint64_t hash) const { return hash; }

  HWY_INLINE void prefetch(uint64_t hash) const {
    if (bits_ < kCachedBits) return;
    for (unsigned i = 0; i < hashes_; ++i) __builtin_prefetch(bytes_ + next_bit(hash) / 8);
  }

  HWY_INLINE void insert(uint64_t, uint64_t hash) const {
    for (unsigned i = 0; i < hashes_; ++i) {
      const uint64_t bit = next_bit(hash);
      bytes_[bit / 8] |= 1 << bit % 8;
    }
  }

  // An early exit would be mispredicted more often than it would pay.
  HWY_INLINE bool contains(uint64_t, uint64_t hash) const {
    uint64_t found = 1;
    for (unsigned i = 0; i < hashes_; ++i) {
      const uint64_t bit = next_bit(hash);
      found &= load_word(bytes_ + bit / 64 * 8) >> bit % 64;
    }
    return found;
  }

  HWY_INLINE void locate(uint64_t hash, uint64_t* bits) const {
    for (unsigned i = 0; i < hashes_; ++i) bits[i] = next_bit(hash);
  }

 private:
  static constexpr uint64_t kCachedBits = 8 << 20;

  // Each probe is scaled afresh from all 64 bits. Double hashing would be as fast, but repeats
  // whole patterns in a small array.
  HWY_INLINE uint64_t next_bit(uint64_t& hash) const {
    const uint64_t bit = scale(hash, bits_);
    hash *= kWordSalt;
    return bit;
  }

  uint8_t* bytes_;
  uint64_t bits_;
  unsigned hashes_;
};

Kernels classic_kernels(const Shape& shape) { return KernelsOf<Layout>::get(shape); }

}  // namespace
}  // namespace wilt::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wilt {

HWY_EXPORT(classic_kernels);

constinit const Rules kClassic{
    .name = "classic",
    .block_bits = {64, 64},
    .hashes = {1, 64},
    .most_blocks = uint64_t{1} << 34,
    .model = [](double keys, double words, unsigned) -> RateModel {
      return
          [=](unsigned hashes) { return hit_chance(fill_of(64 * words, keys * hashes), hashes); };
    },
    .kernels = [](const Shape& shape) { return HWY_DYNAMIC_DISPATCH(classic_kernels)(shape); },
    .home = [](const View& view, uint64_t hash) { return scale(hash, view.shape.blocks); },
    .moved =
        [](const Shape& shape, uint64_t hash, uint64_t bit) {
          const uint64_t stretch = UINT64_MAX / shape.array_bits();
          const auto first = (static_cast<__uint128_t>(bit) << 64) / shape.array_bits() + 1;
          return static_cast<uint64_t>(first) + hash % (stretch - 1);
        }};

}  // namespace wilt
#endif
