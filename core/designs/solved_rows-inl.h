// XORs the rows of a `solved` bucket that some coefficients select, in vectors.
//
// Eight rows of r bits are r whole bytes, a group. So the groups of a bucket can be masked and
// XORed where they lie, with no shifting. That leaves one group, whose eight rows are then folded.
#if defined(WILT_SOLVED_ROWS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WILT_SOLVED_ROWS_INL_H
#undef WILT_SOLVED_ROWS_INL_H
#else
#define WILT_SOLVED_ROWS_INL_H
#endif

#include <hwy/highway.h>

#include "wilt/core/designs/solved.h"

HWY_BEFORE_NAMESPACE();
namespace wilt::detail::solved::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Sets, in a cleared group, the bits of the rows that a byte of coefficients selects.
HWY_NOINLINE inline void select_rows(unsigned byte, unsigned row_bits, uint64_t* group) {
  for (unsigned bit = 0; bit < 8 * row_bits; ++bit) {
    group[bit / 64] |= uint64_t{byte >> bit / row_bits & 1} << bit % 64;
  }
}

template <unsigned kRowBits>
class RowAdder {
  static constexpr Geometry kGeometry{kRowBits};
  static constexpr unsigned kGroups = divide_up(kGeometry.rows, 8);
  static constexpr unsigned kVectors = divide_up(kRowBits, 16);  // of 16 bytes, in a group

 public:
  struct alignas(16) Group {
    uint64_t words[2 * kVectors];
  };

  HWY_INLINE RowAdder() : masks_(shared_masks()) {}

  HWY_INLINE void add_groups(const uint8_t* bucket, const uint64_t& coefficients,
                             Group& sum) const {
    if constexpr (kRowBits == 16 && HWY_MAX_BYTES >= 32)
      return add_lanes(bucket, coefficients, sum);
    const auto* selectors = reinterpret_cast<const uint8_t*>(&coefficients);
    for (unsigned vector = 0; vector < kVectors; ++vector) {
      auto total = hn::Zero(Words());
#pragma GCC unroll 8
      for (unsigned group = 0; group < kGroups; ++group) {
        const auto mask = hn::Load(Words(), masks_[selectors[group]].words + 2 * vector);
        total ^= mask & hn::BitCast(Words(), load(bucket, group * kRowBits + 16 * vector));
      }
      hn::Store(total, Words(), sum.words + 2 * vector);
    }
  }

  // The XOR of a group's rows: first of as many at a time as a word holds, and then by halves.
  static HWY_INLINE uint64_t fold(const Group& group) {
    constexpr unsigned kRowsPerWord = std::min(8U, std::bit_floor(64 / kRowBits));
    uint64_t total = 0;
#pragma GCC unroll 8
    for (unsigned bit = 0; bit < 8 * kRowBits; bit += kRowsPerWord * kRowBits) {
      total ^= group.words[bit / 64] >> bit % 64;
      if (bit % 64 + kRowsPerWord * kRowBits > 64) total ^= group.words[bit / 64 + 1] << -bit % 64;
    }
    for (unsigned rows = kRowsPerWord / 2; rows > 0; rows /= 2) total ^= total >> rows * kRowBits;
    return total & kGeometry.row_mask();
  }

 private:
  using Bytes = hn::Full128<uint8_t>;
  using Words = hn::Full128<uint64_t>;

  // The 16 bytes from `at`. Nothing past the bucket is read, and any byte may stand in for it.
  static HWY_INLINE hn::Vec<Bytes> load(const uint8_t* bucket, unsigned at) {
    constexpr unsigned kLast = kGeometry.bytes - 16;
    if (at <= kLast) return hn::LoadU(Bytes(), bucket + at);
    const auto from = hn::Iota(Bytes(), at - kLast) & hn::Set(Bytes(), 15);
    return hn::TableLookupBytes(hn::LoadU(Bytes(), bucket + kLast), from);
  }

  // Rows of 16 bits are lanes, so a wide vector takes two groups at a time, and needs no table.
  static HWY_INLINE void add_lanes(const uint8_t* bucket, const uint64_t& coefficients,
                                   Group& sum) {
    const hn::CappedTag<uint16_t, 16> d;
    const hn::Half<decltype(d)> half;
    const auto bit_of_lane = hn::Set(d, 1) << hn::Iota(d, 0);
    const auto* selectors = reinterpret_cast<const uint8_t*>(&coefficients);
    auto total = hn::Zero(d);
    for (unsigned group = 0; group < kGroups; group += 2) {
      const auto selected =
          hn::TestBit(hn::Set(d, load_word<uint16_t>(selectors + group)), bit_of_lane);
      const auto rows = hn::LoadU(hn::Repartition<uint8_t, decltype(d)>(), bucket + 16 * group);
      total ^= hn::IfThenElseZero(selected, hn::BitCast(d, rows));
    }
    const hn::Repartition<uint64_t, decltype(half)> words;
    hn::Store(hn::BitCast(words, hn::LowerHalf(half, total) ^ hn::UpperHalf(half, total)), words,
              sum.words);
  }

  // For each byte of coefficients, the bits of a group that it selects.
  using Masks = std::array<Group, 256>;
  static HWY_NOINLINE Masks make_masks() {
    Masks masks{};
    for (unsigned byte = 0; byte < masks.size(); ++byte)
      select_rows(byte, kRowBits, masks[byte].words);
    return masks;
  }
  static HWY_INLINE const Masks& shared_masks() {
    static const Masks masks = make_masks();
    return masks;
  }

  const Masks& masks_;
};

}  // namespace wilt::detail::solved::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
