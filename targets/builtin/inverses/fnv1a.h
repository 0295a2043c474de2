// Running 64-bit FNV-1a backwards.
#pragma once

#include <cstdint>
#include <string>

namespace wilt {

// A key of 28 bytes that takes the hash's state from `start` to `hash`.
std::string fnv1a_preimage(uint64_t start, uint64_t hash, uint64_t nonce);

}  // namespace wilt
