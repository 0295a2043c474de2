// FNV-1a, with the seed in its offset basis. Weak even on ordinary keys, which it mixes poorly.
#pragma once

#include "wilt/core/hash.h"

namespace wilt::weak {

struct Fnv1a {
  static constexpr std::string_view name = "fnv1a";
  static constexpr uint64_t kOffsetBasis = 0xcbf29ce484222325, kPrime = 0x100000001b3;

  explicit Fnv1a(const Seed& seed) : basis_(kOffsetBasis ^ seed.folded()) {}

  uint64_t operator()(Key key) const {
    uint64_t hash = basis_;
    for (const char byte : key) hash = (hash ^ static_cast<uint8_t>(byte)) * kPrime;
    return hash;
  }

 private:
  uint64_t basis_;
};

}  // namespace wilt::weak
