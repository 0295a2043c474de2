// The two steps of a Builder, which each build-once design takes in its own way.
#pragma once

#include <vector>

#include "wilt/core/detail/storage.h"

namespace wilt::detail {

// Drops repeats, and puts the rest in the order that the design builds from. Throws
// std::invalid_argument unless the design is built once.
void sort_distinct(Design design, std::vector<uint64_t>& hashes);

// A filter of the hashes that sort_distinct() left, to which it applies the shape's salt.
Storage build(const Shape& shape, const Seed& seed, std::span<const uint64_t> hashes);

}  // namespace wilt::detail
