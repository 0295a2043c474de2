// Running the core's weak hashes backwards.
#pragma once

#include <optional>
#include <string>

#include "wilt/core/seed.h"

namespace wilt {

// A key that has this hash; each nonce gives another. Nothing for any hash but "xxh3", "xxh64",
// "murmur3" and "fnv1a".
std::optional<std::string> preimage(std::string_view hash_name, const Seed& seed, uint64_t hash,
                                    uint64_t nonce);

}  // namespace wilt
