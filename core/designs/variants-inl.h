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
  static constexpr size_t kMostKeys = 128, kMostRows = 16 * (kMostKeys + 1);
  static constexpr uint16_t kEmptyRow = 256 * 32;

 public:
  static bool takes(const Shape& shape, size_t count) {
    return shape.block_bits == 512 && shape.hashes >= 2 && count <= kMostKeys;
  }

  QuickCount(unsigned probes, std::span<const uint64_t> hashes)
      : pairs_((probes + 1) / 2), hashes_(hashes) {
    for (size_t i = 0; i < hashes.size(); ++i) {
      for (unsigned slot = 0; slot < 32; ++slot) {
        const unsigned byte = byte_of_slot(slot);
        const bool used = kUsed[probes][hashes[i] & 1].bytes[byte] != 0;
        const uint16_t unused = slot < 16 ? 0x8000 | byte_of_slot(0) : 0x8080 | kEmptyRow;
        orders_[slot / 16][i][slot % 2][slot % 16 / 2] = used ? 0x8000 | byte % 16 : unused;
      }
    }
  }

  HWY_INLINE unsigned operator()(uint8_t variant) const {
    alignas(32) uint16_t rows[2][kMostRows];
    alignas(32) uint8_t halves[2][32];
    size_t count = list_rows<0>(vary(1, variant), rows, 0);
    if (pairs_ > 8) count = list_rows<1>(vary(1, variant), rows, count);
    for (const unsigned half : {0, 1}) {
      std::fill_n(rows[half] + count, 4, kEmptyRow);
      for (size_t at = 0; at < 32; at += hn::MaxLanes(D8())) {
        hn::Store(union_of(rows[half], count, kHalfLines.bytes + at), D8(), halves[half] + at);
      }
    }
    asm("" : "+m"(halves));  // counting from memory beats extracting lanes
    return count_bits(halves[0], 32) + count_bits(halves[1], 32);
  }

 private:
  // Appends the slots of one word of each hash, and returns the lists' new length. A key writes
  // eight rows a half, of which the next key overwrites those that no key uses.
  template <unsigned kWord>
  HWY_INLINE size_t list_rows(uint64_t factor, uint16_t (&rows)[2][kMostRows], size_t end) const {
    const hn::Full128<uint32_t> d32;
    const hn::Full128<uint16_t> d16;
    // The first word is linear in the hash, so the factor can go into the salts once.
    alignas(32) uint32_t salts[8];
    for (size_t i = 0; i < 8; ++i) salts[i] = kLaneSalts[i] * (kWord == 0 ? factor : 1);
    asm("" : "+m"(salts));  // or clang undoes that
    const std::span<const uint64_t> hashes = hashes_;
    const size_t pairs = std::min<size_t>(8, pairs_ - 8 * kWord);
    const size_t keys = hashes.size();
#pragma GCC unroll 2
    for (size_t i = 0; i < keys; ++i, end += pairs) {
      const auto word = hn::Set(d32, slot_word(hashes[i] * (kWord == 0 ? 1 : factor), 16 * kWord));
      for (const unsigned half : {0, 1}) {
        const auto slots = hn::BitCast(d16, word * hn::Load(d32, salts + 4 * half));
        const auto order = hn::Load(d16, orders_[kWord][i][half]);
        auto offsets = hn::ShiftLeft<5>(hn::TableLookupBytesOr0(slots, order));
        if constexpr (kWord == 1) offsets = offsets | (order & hn::Set(d16, kEmptyRow));
        hn::StoreU(offsets, d16, rows[half] + end);
      }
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

  size_t pairs_;
  std::span<const uint64_t> hashes_;
  // By word, key and half, the shuffle that widens the slots. An unused slot repeats the half's
  // first; in the second word, where there may be none, it holds kEmptyRow.
  alignas(16) uint16_t orders_[2][kMostKeys][2][8];
};

template <class Block>
unsigned count_by_inserting(const Block& block, std::span<const uint64_t> hashes, uint8_t variant) {
  alignas(64) uint8_t trial[512];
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
  if (QuickCount::takes(shape, hashes.size())) return least_by(QuickCount(shape.hashes, hashes));
  const Block block(shape);
  return least_by([&](uint8_t variant)
                      HWY_ATTR { return count_by_inserting(block, hashes, variant); });
}

}  // namespace wilt::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
