// Choosing few keys that together set many bits. This is set cover, so the answers are only good.
#pragma once

#include <span>
#include <vector>

#include "wilt/base/random.h"
#include "wilt/checking/layout/bit_set.h"

namespace wilt {

// Candidate keys, with the bits that each sets in one stretch of the array.
class Pool {
 public:
  Pool(uint32_t width, unsigned probes) : width_(width), probes_(probes) {}

  // The stretch starts at `origin`. Repeated bits, and bits outside it, become width().
  void add(uint64_t number, std::span<const uint64_t> bits, uint64_t origin);
  void add(const Pool& other, size_t key);

  uint32_t width() const { return width_; }
  unsigned probes() const { return probes_; }
  size_t size() const { return numbers_.size(); }
  uint64_t number(size_t key) const { return numbers_[key]; }
  std::span<const uint32_t> operator[](size_t key) const {
    return {bits_.data() + key * probes_, probes_};
  }

 private:
  uint32_t width_;
  unsigned probes_;
  std::vector<uint64_t> numbers_;
  std::vector<uint32_t> bits_;
};

struct Cover {
  std::vector<uint32_t> keys;  // indices into the pool
  uint64_t bits = 0;           // how many they newly set
};

// How many of the bits are not yet covered.
template <class Bits>
unsigned gain(const Bits& bits, const BitSet& covered) {
  unsigned fresh = 0;
  for (const auto bit : bits) fresh += covered[bit] ? 0 : 1;
  return fresh;
}

// Takes the key that adds most to `covered`, until there are `most` or none adds `least_gain`.
Cover greedy_cover(const Pool& pool, BitSet& covered, size_t most, unsigned least_gain = 1);

// Covers all that the pool can, greedily, and then spends `steps` of local search on using fewer.
Cover tight_cover(const Pool& pool, uint64_t steps, Random random);

}  // namespace wilt
