// SipHash-2-4, the default hash.
#pragma once

#include <array>

#include "wilt/core/detail/words.h"
#include "wilt/core/hash.h"

namespace wilt {

class SipHash {
 public:
  static constexpr std::string_view name = "siphash";

  explicit SipHash(const Seed& seed);

  uint64_t operator()(Key key) const {
    return key.size() == 8 ? of_word(load_word(key.data())) : of_bytes(key);
  }
  void operator()(const Keys& keys, uint64_t* hashes) const;

 private:
  uint64_t of_word(uint64_t word) const;
  uint64_t of_bytes(Key key) const;

  std::array<uint64_t, 4> start_;
};

}  // namespace wilt
