// Seeded random numbers that are the same on every little-endian platform.
#pragma once

#include <cstdint>
#include <cstring>
#include <string>

namespace wilt {

// SplitMix64's finaliser, a bijection.
constexpr uint64_t scramble(uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

class Random {
 public:
  // Different purposes, such as check ids, give unrelated streams under one run seed.
  explicit Random(uint64_t seed, std::string_view purpose = "") : state_(scramble(seed)) {
    for (const char c : purpose) state_ = scramble(state_ + static_cast<uint8_t>(c));
  }

  uint64_t next() { return scramble(state_ += 0x9e3779b97f4a7c15); }

  uint64_t below(uint64_t limit) {
    return static_cast<uint64_t>((static_cast<__uint128_t>(next()) * limit) >> 64);
  }

  // Both ends included.
  uint64_t between(uint64_t low, uint64_t high) { return low + below(high - low + 1); }

  bool one_in(uint64_t times) { return below(times) == 0; }

  double fraction() { return static_cast<double>(next() >> 11) * 0x1p-53; }

  template <class List>
  const auto& pick(const List& list) {
    return list[below(std::size(list))];
  }

  std::string bytes(size_t size) {
    std::string result((size + 7) / 8 * 8, '\0');
    for (size_t i = 0; i < size; i += 8) {
      const uint64_t word = next();
      std::memcpy(&result[i], &word, sizeof word);
    }
    result.resize(size);
    return result;
  }

 private:
  uint64_t state_;
};

}  // namespace wilt
