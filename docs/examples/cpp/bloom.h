// Stands for your library: a Bloom filter with a fixed hash, which knows nothing of wilt.
#pragma once

#include <cmath>
#include <cstdint>
#include <stdexcept>
#include <string_view>
#include <vector>

class Bloom {
 public:
  Bloom(uint64_t capacity, double rate) : probes_(std::ceil(-std::log2(rate))) {
    const double bits = 1.45 * probes_ * capacity + 64;
    if (bits > 1e11) throw std::length_error("too large");
    bits_.resize(bits);
  }

  void add(std::string_view key) {
    uint64_t hash = std::hash<std::string_view>()(key);
    for (int i = 0; i < probes_; ++i) bits_[next_bit(hash)] = true;
  }

  bool may_contain(std::string_view key) const {
    uint64_t hash = std::hash<std::string_view>()(key);
    for (int i = 0; i < probes_; ++i) {
      if (!bits_[next_bit(hash)]) return false;
    }
    return true;
  }

 private:
  uint64_t next_bit(uint64_t& hash) const {
    hash = (hash ^ (hash >> 32)) * 0x94d049bb133111eb + 1;
    return (hash >> 16) % bits_.size();
  }

  int probes_;
  std::vector<bool> bits_;
};
