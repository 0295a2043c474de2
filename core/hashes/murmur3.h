// The first word of MurmurHash3 x64-128. Weak: some keys collide under every seed.
// A program that uses it links libmurmurhash.
#pragma once

#include <murmurhash.h>

#include "wilt/core/hash.h"

namespace wilt::weak {

struct Murmur3 {
  static constexpr std::string_view name = "murmur3";
  explicit Murmur3(const Seed& seed) : seed_(seed.folded() ^ (seed.folded() >> 32)) {}

  uint64_t operator()(Key key) const {
    uint64_t words[2];
    lmmh_x64_128(key.data(), key.size(), seed_, words);
    return words[0];
  }

 private:
  uint32_t seed_;
};

}  // namespace wilt::weak
