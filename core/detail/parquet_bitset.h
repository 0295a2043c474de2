// What core/parquet.h needs of the library, none of which needs xxHash.
#pragma once

#include <string>

#include "wilt/core/detail/storage.h"

namespace wilt::detail {

Shape parquet_shape_for_rate(uint64_t capacity, double rate);
Shape parquet_shape_of_bitset(size_t bytes, double rate);
std::string parquet_bitset_of(const Storage& storage, const Seed& seed);

}  // namespace wilt::detail
