// The search for a `packed` block's variant, which is nearly all the cost of building one.
#if defined(WILT_VARIANTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WILT_VARIANTS_INL_H
#undef WILT_VARIANTS_INL_H
#else
#define WILT_VARIANTS_INL_H
#endif

#include <algorithm>
#include <climits>

#include "wilt/core/designs/balanced.h"
#include "wilt/core/designs/block-inl.h"

HWY_BEFORE_NAMESPACE();
namespace wilt::HWY_NAMESPACE {

// Counts the bits that keys would set in a 512-bit block, in half the time of setting them. It
// lists the probes of each half, eight keys to a vector, and ORs a row of kHalfLines for each.
class QuickCount {
  using D32 = hn::CappedTag<uint32_t, 8>;
  static constexpr size_t kLanes = hn::MaxLanes(D32()), kMostKeys = 128;

 public:
  static bool takes(const Shape& shape, size_t count) {
    return shape.block_bits == 512 && shape.hashes <= 16 && count <= kMostKeys;
  }

  QuickCount(unsigned probes, std::span<const uint64_t> hashes)
      : probes_(probes), count_(hashes.size()) {
    std::copy(hashes.begin(), hashes.end(), words_);
  }

  HWY_INLINE unsigned operator()(uint8_t variant) {
    const unsigned pairs = (probes_ + 1) / 2;
    for (unsigned slot = 0; slot < 2 * pairs; ++slot) list_rows(slot, vary(1, variant));
    alignas(32) uint8_t halves[64];
    for (size_t at = 0; at < 32; at += 4 * kLanes) {
      const auto* rows = reinterpret_cast<const uint32_t*>(kHalfLines.bytes + at);
      auto even = hn::Zero(D32()), odd = even;
#pragma GCC unroll 4
      for (size_t i = 0; i < pairs * count_; ++i) {
        even = even | hn::Load(D32(), rows + rows_[0][i]);
        odd = odd | hn::Load(D32(), rows + rows_[1][i]);
      }
      hn::Store(even, D32(), reinterpret_cast<uint32_t*>(halves + at));
      hn::Store(odd, D32(), reinterpret_cast<uint32_t*>(halves + 32 + at));
    }
    return count_bits(halves, sizeof halves);
  }

 private:
  // What it writes past the last key is overwritten by the half's next slot, or never read.
  HWY_INLINE void list_rows(unsigned slot, uint32_t factor) {
    const D32 d;
    const auto salt = hn::Set(d, factor * kSalts[slot % 8] << (slot / 8 * 8));
    // The last of an odd number of probes takes only one of its pair of slots.
    const auto optional = hn::Set(d, probes_ % 2 != 0 && slot + 1 >= probes_);
    uint32_t* rows = rows_[slot % 2] + slot / 2 * count_;
    for (size_t i = 0; i < count_; i += kLanes) {
      const auto words = hn::LoadU(d, words_ + i);
      const auto unused = (words ^ hn::Set(d, slot)) & optional;
      const auto row = hn::ShiftRight<24>(words * salt) | hn::ShiftLeft<8>(unused);
      hn::StoreU(hn::ShiftLeft<3>(row), d, rows + i);
    }
  }

  const unsigned probes_;
  const size_t count_;
  alignas(32) uint32_t words_[kMostKeys] = {};
  alignas(32) uint32_t rows_[2][8 * kMostKeys + kLanes];
};

template <class Block>
unsigned count_by_inserting(const Block& block, std::span<const uint64_t> hashes, uint8_t variant) {
  alignas(64) uint8_t trial[512];
  std::memset(trial, 0, block.bytes());
  for (const uint64_t hash : hashes) block.insert(trial, vary(hash, variant));
  return count_bits(trial, block.bytes());
}

template <class Count>
HWY_INLINE uint8_t least_by(Count count) {
  unsigned best = 0, fewest = UINT_MAX;
  for (unsigned variant = 0; variant < kVariants; ++variant) {
    const unsigned bits = count(variant);
    if (bits < fewest) best = variant;
    fewest = std::min(fewest, bits);
  }
  return best;
}

// The first of the variants that set the fewest bits.
template <class Block>
uint8_t sparsest_variant(const Shape& shape, std::span<const uint64_t> hashes) {
  if (hashes.empty()) return 0;
  if (QuickCount::takes(shape, hashes.size())) return least_by(QuickCount(shape.hashes, hashes));
  const Block block(shape);
  return least_by([&](uint8_t variant)
                      HWY_ATTR { return count_by_inserting(block, hashes, variant); });
}

}  // namespace wilt::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
