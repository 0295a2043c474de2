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

}  // namespace wilt
