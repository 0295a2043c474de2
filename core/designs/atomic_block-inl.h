// Makes any kind of block safe for threads, by working on a copy and sharing only whole words.
#if defined(WILT_ATOMIC_BLOCK_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WILT_ATOMIC_BLOCK_INL_H
#undef WILT_ATOMIC_BLOCK_INL_H
#else
#define WILT_ATOMIC_BLOCK_INL_H
#endif

#include <hwy/highway.h>

#include "wilt/core/designs/block.h"

HWY_BEFORE_NAMESPACE();
namespace wilt::detail::HWY_NAMESPACE {

template <class Block>
class AtomicBlock {
 public:
  explicit AtomicBlock(const Shape& shape) : block_(shape) {}

  size_t bytes() const { return block_.bytes(); }

  // An atomic OR is dear and a branch on each word mispredicted, so list the words that need one.
  HWY_INLINE void insert(uint8_t* block, const uint64_t& hash) const {
    alignas(64) uint8_t bits[kMostBlockBits / 8];
    std::memset(bits, 0, bytes());
    block_.insert(bits, hash);
    uint64_t lacking = 0;  // a bit for each word
    for (size_t word = 0; word < bytes() / 8; ++word) {
      const uint64_t missing = load_word(bits + 8 * word) & ~load_atomically(block + 8 * word);
      lacking |= uint64_t{missing != 0} << word;
    }
    for (; lacking != 0; lacking &= lacking - 1) {
      const size_t at = 8 * std::countr_zero(lacking);
      or_atomically(block + at, load_word(bits + at));
    }
  }

  HWY_INLINE bool contains(const uint8_t* block, const uint64_t& hash) const {
    alignas(64) uint8_t copy[kMostBlockBits / 8];
    copy_atomically(block, bytes(), copy);
    return block_.contains(copy, hash);
  }

  HWY_INLINE unsigned set_bits(const uint8_t* block) const {
    unsigned count = 0;
    for (size_t at = 0; at < bytes(); at += 8) count += std::popcount(load_atomically(block + at));
    return count;
  }

 private:
  Block block_;
};

}  // namespace wilt::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
