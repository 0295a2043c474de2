// The forms of SipHash-2-4 that the core needs for itself. siphash.cpp defines them.
#pragma once

#include <array>
#include <string_view>

#include "wilt/core/seed.h"

namespace wilt::detail {

// The 128-bit hash of 8 bytes.
Seed::Bytes siphash128(const Seed& seed, uint64_t word);

// The 64-bit hash of bytes that come in pieces, each a multiple of 8 long.
class SipHashStream {
 public:
  explicit SipHashStream(const Seed& seed);

  void add(std::string_view piece);
  uint64_t finish() const;

 private:
  std::array<uint64_t, 4> state_;
  uint64_t size_ = 0;
};

}  // namespace wilt::detail
