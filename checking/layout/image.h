// Comparing saved bytes. An image is what wilt_save wrote, and its bit 8i + j is bit j of byte i.
#pragma once

#include <bit>
#include <cstring>
#include <string>

#include "wilt/checking/layout/placement.h"

namespace wilt {

// A header grows by a few bytes when it holds a count as digits. More than this is a new array.
inline constexpr size_t kMostHeaderGrowth = 32;

inline constexpr char kNotOnlyBits[] = "inserts do more than set bits in the saved bytes";

inline bool image_bit(std::string_view image, uint64_t bit) {
  return bit / 8 < image.size() && (image[bit / 8] >> (bit % 8) & 1) != 0;
}

// Calls `visit(bit)` for each bit in which the images differ, as far as the shorter reaches.
template <class Visit>
void for_each_change(std::string_view a, std::string_view b, Visit visit) {
  const size_t size = std::min(a.size(), b.size());
  const auto compare = [&](size_t at, size_t bytes) {
    uint64_t x = 0, y = 0;
    std::memcpy(&x, a.data() + at, bytes);
    std::memcpy(&y, b.data() + at, bytes);
    for (x ^= y; x != 0; x &= x - 1) visit(8 * at + std::countr_zero(x));
  };
  for (size_t at = 0; at + 8 <= size; at += 8) compare(at, 8);
  compare(size - size % 8, size % 8);
}

// How often each bit differs between images. This tells the array from counters and checksums,
// which change with nearly every key.
class ChangeCounts {
 public:
  // Records one comparison of images whose keys differ by few.
  void add(std::string_view a, std::string_view b);

  // The longest stretch in which no bit changed in a quarter of the comparisons, less the bytes
  // that may be the upper ones of a counter. Throws Skip if that is under half the image.
  BitRange quiet_range() const;

  // The value that each bit of `first` had most often, if it was one side of every comparison.
  std::string usual(std::string first) const;

 private:
  std::vector<uint64_t> changed_more_than(double share) const;

  std::vector<uint64_t> changes_;
  size_t comparisons_ = 0, size_ = 0;
};

// Whether the array is saved with 0 for a set bit, given an image without the samples' keys.
bool is_inverted(std::string_view without, const Positions& samples);

BlockFills count_fills(std::string_view image, const Placement& placement, bool inverted);

}  // namespace wilt
