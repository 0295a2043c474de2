// A filter's hash, which its salt changes. With a salt of 0 it is the plain hash under the seed.
#pragma once

#include <optional>

#include "wilt/core/detail/hasher.h"
#include "wilt/core/shape.h"

namespace wilt::detail {

// The seed itself for a salt of 0, and otherwise one that says nothing of it, or of the others.
Seed salted_seed(const Seed& seed, uint64_t salt);

// A Builder keeps hashes and not keys, so a build-once design salts the hash itself: by a secret
// word from salted_seed(), and then SplitMix64's finaliser. Distinct hashes stay distinct.
inline uint64_t remix(uint64_t hash, uint64_t secret) {
  hash ^= secret;
  hash = (hash ^ hash >> 30) * 0xbf58476d1ce4e5b9;
  hash = (hash ^ hash >> 27) * 0x94d049bb133111eb;
  return hash ^ hash >> 31;
}

inline uint64_t remix_secret(const Seed& seed, uint64_t salt) {
  return salted_seed(seed, salt).half(0);
}

template <SeededHash Hash>
class SaltedHash {
 public:
  SaltedHash(const Seed& seed, const Shape& shape) { reset(seed, shape); }

  void reset(const Seed& seed, const Shape& shape) {
    const bool remixes = shape.salt != 0 && is_built_once(shape.design);
    secret_ = remixes ? std::optional(remix_secret(seed, shape.salt)) : std::nullopt;
    hash_.emplace(remixes ? seed : salted_seed(seed, shape.salt));
  }

  uint64_t operator()(Key key) const {
    const uint64_t hash = (*hash_)(key);
    if (secret_) [[unlikely]]
      return remix(hash, *secret_);
    return hash;
  }

  void operator()(const Keys& keys, uint64_t* hashes) const {
    hash_batch(*hash_, keys, hashes);
    if (!secret_) return;
    for (size_t i = 0; i < keys.size(); ++i) hashes[i] = remix(hashes[i], *secret_);
  }

 private:
  std::optional<Hash> hash_;  // always there: a user's hash need not be assignable
  std::optional<uint64_t> secret_;
};

}  // namespace wilt::detail
