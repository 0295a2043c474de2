// SipHash-2-4, the default hash.
#pragma once

#include <array>

#include "wilt/core/hash.h"

namespace wilt {

class SipHash {
 public:
  static constexpr std::string_view name = "siphash";

  explicit SipHash(const Seed& seed);

  uint64_t operator()(Key key) const;
  void operator()(const Keys& keys, uint64_t* hashes) const;

 private:
  std::array<uint64_t, 4> start_;
};

}  // namespace wilt
