// A plain array of bits, for modelling a filter's.
#pragma once

#include <cstdint>
#include <vector>

namespace wilt {

class BitSet {
 public:
  explicit BitSet(uint64_t size) : words_(size / 64 + 1) {}

  // Positions run from 0 to `size`, both included: callers use the last to stand for no bit.
  bool operator[](uint64_t bit) const { return (words_[bit / 64] >> (bit % 64) & 1) != 0; }
  void set(uint64_t bit) { words_[bit / 64] |= uint64_t{1} << (bit % 64); }

 private:
  std::vector<uint64_t> words_;
};

}  // namespace wilt
