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

// Counts the bits that keys would set in a 512-bit block, faster than setting them. For each half
// it lists the probes, and then ORs a row of kHalfLines for each.
class QuickCount {
  using D8 = hn::CappedTag<uint8_t, 32>;
  static constexpr size_t kMostKeys = 128, kMostRows = 8 * (kMostKeys + 2);

 public:
  static bool takes(const Shape& shape, size_t count) {
    return shape.block_bits == 512 && shape.hashes >= 2 && shape.hashes <= 16 && count <= kMostKeys;
  }

  QuickCount(unsigned probes, std::span<const uint64_t> hashes)
      : pairs_((probes + 1) / 2), count_(hashes.size()) {
    for (size_t i = 0; i <= count_; ++i) {
      words_[i] = hashes[i % count_];
      for (unsigned slot = 0; slot < 16; ++slot) {
        const unsigned byte = byte_of_slot(slot);
        const bool used = kUsed[probes][words_[i] & 1].bytes[byte] != 0;
        orders_[i][slot % 2][slot / 2] = 0x8000 | (used ? byte % 16 : byte_of_slot(0));
      }
    }
  }

  HWY_INLINE unsigned operator()(uint8_t variant) {
    alignas(32) uint16_t rows[2][kMostRows];
    alignas(32) uint8_t halves[2][32];
    list_rows(vary(1, variant), rows);
    for (const unsigned half : {0, 1}) {
      for (size_t at = 0; at < 32; at += hn::MaxLanes(D8())) {
        hn::Store(union_of(rows[half], kHalfLines.bytes + at), D8(), halves[half] + at);
      }
    }
    asm("" : "+m"(halves));  // counting from memory beats extracting lanes
    return count_bits(halves[0], 32) + count_bits(halves[1], 32);
  }

 private:
  // Each key writes eight rows a half, of which the next key overwrites those past `pairs_`.
  HWY_INLINE void list_rows(uint32_t factor, uint16_t (&rows)[2][kMostRows]) const {
    const hn::Full128<uint32_t> d32;
    const hn::Full128<uint16_t> d16;
    alignas(32) uint32_t salts[8];
    for (size_t i = 0; i < 8; ++i) salts[i] = kLaneSalts[i] * factor;
    asm("" : "+m"(salts));  // or clang multiplies each key by the factor instead
    const size_t count = count_, pairs = pairs_;
#pragma GCC unroll 2
    for (size_t i = 0; i <= count; ++i) {
      const auto word = hn::Set(d32, words_[i]);
      for (const unsigned half : {0, 1}) {
        const auto slots = hn::BitCast(d16, word * hn::Load(d32, salts + 4 * half));
        const auto bytes = hn::TableLookupBytesOr0(slots, hn::Load(d16, orders_[i][half]));
        hn::StoreU(hn::ShiftLeft<5>(bytes), d16, rows[half] + i * pairs);
      }
    }
  }

  // Loads are the limit, so one fetches four offsets. The first key, listed again, fills the last.
  HWY_INLINE hn::Vec<D8> union_of(const uint16_t* rows, const uint8_t* table) const {
    auto bits = hn::Zero(D8()), more = bits;
    const size_t fours = divide_up(pairs_ * count_, 4);
#pragma GCC unroll 2
    for (size_t i = 0; i < fours; ++i) {
      uint64_t four = load_word(rows + 4 * i);
      asm("" : "+r"(four));
      bits = bits | hn::Load(D8(), table + (four & 0xffff)) | hn::Load(D8(), table + (four >> 48));
      more = more | hn::Load(D8(), table + (static_cast<uint32_t>(four) >> 16)) |
             hn::Load(D8(), table + (four >> 32 & 0xffff));
    }
    return bits | more;
  }

  size_t pairs_, count_;
  uint32_t words_[kMostKeys + 1];
  // By key and half, the shuffle that widens the slots. An unused one repeats the first.
  alignas(16) uint16_t orders_[kMostKeys + 1][2][8];
};

template <class Block>
unsigned count_by_inserting(const Block& block, std::span<const uint64_t> hashes, uint8_t variant) {
  alignas(64) uint8_t trial[512];
  std::memset(trial, 0, block.bytes());
  for (const uint64_t hash : hashes) block.insert(trial, vary(hash, variant));
  return count_bits(trial, block.bytes());
}

template <class Count>
HWY_INLINE uint8_t least_by(Count&& count) {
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
