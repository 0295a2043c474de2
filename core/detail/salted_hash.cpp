#include "wilt/core/detail/salted_hash.h"

#include "wilt/core/hashes/private/siphash_variants.h"

namespace wilt::detail {

// SipHash's 128-bit form is a function apart from its 64-bit one, so no key's hash is part of this.
Seed salted_seed(const Seed& seed, uint64_t salt) {
  return salt == 0 ? seed : Seed::known(siphash128(seed, salt));
}

}  // namespace wilt::detail
