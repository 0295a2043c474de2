// What a filter asks of its hash.
#pragma once

#include <concepts>
#include <cstdint>

#include "wilt/core/keys.h"
#include "wilt/core/seed.h"

namespace wilt {

// A hash MUST give the same 64 bits for the same seed and key, from any thread. The filter uses
// all of them unmixed, so its rate holds only if they look random.
// It MAY also have `void operator()(Keys, uint64_t* hashes) const`, to hash a batch faster.
template <class Hash>
concept SeededHash = std::constructible_from<Hash, const Seed&> &&
    requires(const Hash hash, Key key) {
  { hash(key) } -> std::same_as<uint64_t>;
  { Hash::name } -> std::convertible_to<std::string_view>;
};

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

// A reference to any hash, for code that is compiled once for all of them.
class Hasher {
 public:
  template <SeededHash Hash>
  explicit Hasher(const Hash& hash)
      : hash_(&hash), call_([](const void* self, const Keys& keys, uint64_t* hashes) {
          hash_batch(*static_cast<const Hash*>(self), keys, hashes);
        }) {}

  void operator()(const Keys& keys, uint64_t* hashes) const { call_(hash_, keys, hashes); }

 private:
  const void* hash_;
  void (*call_)(const void*, const Keys&, uint64_t*);
};

}  // namespace wilt
