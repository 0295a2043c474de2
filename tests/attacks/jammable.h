// Filters that chosen keys can jam in other ways than by a refusal.
#pragma once

#include <memory>

#include "wilt/targets/target.h"

namespace wilt {

// Adds a table of twice the size whenever an insert fails.
std::unique_ptr<Target> growing_cuckoo();

// Hashes with MurmurHash3, and cannot be built from two keys that have one hash.
std::unique_ptr<Target> xor_without_a_check_for_collisions();

// With a fixed seed, and no more than the four required functions and, if asked for, remove.
std::unique_ptr<Target> bare_cuckoo(bool removes);

}  // namespace wilt
