// Hashing a batch of keys with any hash.
#pragma once

#include "wilt/core/hash.h"

namespace wilt::detail {

template <SeededHash Hash>
void hash_batch(const Hash& hash, const Keys& keys, uint64_t* __restrict hashes) {
  const size_t count = keys.size();
  if constexpr (requires { hash(keys, hashes); }) {
    hash(keys, hashes);
  } else if (keys.offsets() == nullptr && keys.width() == 8) {
    // With a constant length, an inlined hash loses its branches.
    const char* bytes = keys.bytes();
#pragma GCC unroll 4
    for (size_t i = 0; i < count; ++i) hashes[i] = hash(Key(bytes + 8 * i, 8));
  } else {
    for (size_t i = 0; i < count; ++i) hashes[i] = hash(keys[i]);
  }
}

// A reference to anything that hashes batches, for code that is compiled once for all of them.
class Hasher {
 public:
  template <class Hash>
  explicit Hasher(const Hash& hash)
      : hash_(&hash), call_([](const void* self, const Keys& keys, uint64_t* hashes) {
          (*static_cast<const Hash*>(self))(keys, hashes);
        }) {}

  void operator()(const Keys& keys, uint64_t* hashes) const { call_(hash_, keys, hashes); }

 private:
  const void* hash_;
  void (*call_)(const void*, const Keys&, uint64_t*);
};

}  // namespace wilt::detail
