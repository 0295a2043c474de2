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
namespace wilt::detail::HWY_NAMESPACE {

// Counts the bits that keys would set in a 512-bit block, faster than setting them. For each half
// it lists the probes, and then ORs a row of kHalfLines for each.
class QuickCount {
  using D8 = hn::CappedTag<uint8_t, 32>;
  using D16 = hn::Full128<uint16_t>;
  static constexpr size_t kMostKeys = 128;  // fuller blocks are rare, and are counted by inserting
  static constexpr size_t kRowsPerWord = kSlotsPerWord / 2;  // in each half
  static constexpr size_t kMostRows = 2 * kRowsPerWord * (kMostKeys + 1);

  // For each half, the offsets in kHalfLines of the rows that its probes select.
  using RowLists = uint16_t[2][kMostRows];

  // For each half, a byte shuffle that takes four products to eight slots of 16 bits.
  using Shuffles = uint16_t[2][kRowsPerWord];
  static constexpr uint16_t kZeroHighByte = 0x8000, kZeroBothBytes = 0x8080;

 public:
  static bool takes(const Shape& shape, size_t count) {
    return shape.block_bits == kLineBits && shape.probes() >= 2 && count <= kMostKeys;
  }

  QuickCount(unsigned probes, std::span<const uint64_t> hashes)
      : rows_per_key_((probes + 1) / 2), hashes_(hashes) {
    for (size_t i = 0; i < hashes.size(); ++i) {
      for (unsigned slot = 0; slot < kSlots; ++slot) {
        const unsigned byte = byte_of_slot(slot);
        const bool used = kUsedSlots[probes][hashes[i] & 1].bytes[byte] != 0;
        // An unused slot must add no bit. In the first word it repeats the half's first slot. The
        // second may have no used slot, so its shuffle carries the empty row's offset instead.
        const uint16_t unused =
            slot < kSlotsPerWord ? kZeroHighByte | byte_of_slot(0) : kZeroBothBytes | kEmptyRow;
        shuffles_[slot / kSlotsPerWord][i][slot % 2][slot % kSlotsPerWord / 2] =
            used ? kZeroHighByte | byte % 16 : unused;
      }
    }
  }

  HWY_INLINE unsigned operator()(uint8_t variant) const {
    alignas(32) RowLists rows;
    alignas(32) uint8_t halves[2][kRowBytes];
    size_t count = list_first_words(variant, rows);
    if (rows_per_key_ > kRowsPerWord) count = list_second_words(variant, rows, count);
    for (const unsigned half : {0, 1}) {
      std::fill_n(rows[half] + count, 4, kEmptyRow);  // union_of() reads four at a time
      for (size_t at = 0; at < kRowBytes; at += hn::MaxLanes(D8())) {
        hn::Store(union_of(rows[half], count, kHalfLines.bytes + at), D8(), halves[half] + at);
      }
    }
    asm("" : "+m"(halves));  // counting from memory beats extracting lanes
    return count_bits(halves[0], kRowBytes) + count_bits(halves[1], kRowBytes);
  }

 private:
  // The eight rows that one word of a hash selects in one half.
  static HWY_INLINE hn::Vec128<uint16_t> rows_of(uint32_t word, const uint32_t* factors,
                                                 hn::Vec128<uint16_t> shuffle) {
    const hn::Full128<uint32_t> d32;
    const auto products = hn::BitCast(D16(), hn::Set(d32, word) * hn::Load(d32, factors));
    return hn::ShiftLeft<std::countr_zero(kRowBytes)>(hn::TableLookupBytesOr0(products, shuffle));
  }

  // Both of these append to the lists, and return their new length. A key stores all eight rows,
  // and the next key overwrites those past the number of probes.
  HWY_INLINE size_t list_first_words(uint8_t variant, RowLists& rows) const {
    // Varying a hash multiplies its first word, so the factors can be varied once in its place.
    alignas(32) uint32_t factors[8];
    for (size_t i = 0; i < 8; ++i) factors[i] = vary(kLaneFactors[i], variant);
    asm("" : "+m"(factors));  // or clang undoes that
    const std::span<const uint64_t> hashes = hashes_;
    const size_t keys = hashes.size(), kept = std::min(kRowsPerWord, rows_per_key_);
    size_t end = 0;
#pragma GCC unroll 2
    for (size_t i = 0; i < keys; ++i) {
      const uint32_t word = slot_word(hashes[i], 0);
      for (const unsigned half : {0, 1}) {
        const auto shuffle = hn::Load(D16(), shuffles_[0][i][half]);
        hn::StoreU(rows_of(word, factors + 4 * half, shuffle), D16(), rows[half] + end);
      }
      end += kept;
    }
    return end;
  }

  HWY_INLINE size_t list_second_words(uint8_t variant, RowLists& rows, size_t end) const {
    const std::span<const uint64_t> hashes = hashes_;
    const size_t keys = hashes.size(), kept = rows_per_key_ - kRowsPerWord;
#pragma GCC unroll 2
    for (size_t i = 0; i < keys; ++i) {
      const uint32_t word = slot_word(vary(hashes[i], variant), kSlotsPerWord);
      for (const unsigned half : {0, 1}) {
        const auto shuffle = hn::Load(D16(), shuffles_[1][i][half]);
        const auto empty_if_unused = shuffle & hn::Set(D16(), kEmptyRow);
        hn::StoreU(rows_of(word, kLaneFactors + 4 * half, shuffle) | empty_if_unused, D16(),
                   rows[half] + end);
      }
      end += kept;
    }
    return end;
  }

  // Loads are the limit, so one fetches four offsets.
  static HWY_INLINE hn::Vec<D8> union_of(const uint16_t* rows, size_t count, const uint8_t* table) {
    auto bits = hn::Zero(D8()), more = bits;
#pragma GCC unroll 2
    for (size_t i = 0; i < (count + 3) / 4; ++i) {
      uint64_t four = load_word(rows + 4 * i);
      asm("" : "+r"(four));
      bits = bits | hn::Load(D8(), table + (four & 0xffff)) | hn::Load(D8(), table + (four >> 48));
      more = more | hn::Load(D8(), table + (static_cast<uint32_t>(four) >> 16)) |
             hn::Load(D8(), table + (four >> 32 & 0xffff));
    }
    return bits | more;
  }

  size_t rows_per_key_;  // in each half
  std::span<const uint64_t> hashes_;
  alignas(16) Shuffles shuffles_[2][kMostKeys];  // by word and key
};

template <class Block>
unsigned count_by_inserting(const Block& block, std::span<const uint64_t> hashes, uint8_t variant) {
  alignas(64) uint8_t trial[kMostBlockBits / 8];
  std::memset(trial, 0, block.bytes());
  for (const uint64_t hash : hashes) block.insert(trial, vary(hash, variant));
  return count_bits(trial, block.bytes());
}

template <class Count>
HWY_INLINE uint8_t least_by(const Count& count) {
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
  if (QuickCount::takes(shape, hashes.size())) return least_by(QuickCount(shape.probes(), hashes));
  const Block block(shape);
  return least_by([&](uint8_t variant)
                      HWY_ATTR { return count_by_inserting(block, hashes, variant); });
}

}  // namespace wilt::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
