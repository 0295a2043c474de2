#include "wilt/core/detail/parquet_bitset.h"

#include <stdexcept>

#include "wilt/core/load_error.h"
#include "wilt/core/sizing.h"

namespace wilt::detail {
namespace {

constexpr uint64_t kBlockBytes = 32, kMostBytes = 128 << 20;

}  // namespace

Shape parquet_shape_for_rate(uint64_t capacity, double rate) {
  Shape shape = shape_for_rate(capacity, rate, {Design::split_block});
  shape.blocks = std::bit_ceil(shape.blocks);
  if (shape.bytes() <= kMostBytes) return shape;
  throw std::invalid_argument(
      "a Parquet filter has at most 128 MiB: ask for a higher rate or fewer keys");
}

Shape parquet_shape_of_bitset(size_t bytes, double rate) {
  Shape shape = shape_for_rate(1, rate, {Design::split_block});
  shape.blocks = bytes / kBlockBytes;
  if (bytes == 0 || bytes % kBlockBytes != 0 || bytes > kMostBytes) {
    throw LoadError("a Parquet bitset is a multiple of 32 bytes, up to 128 MiB, and this has " +
                    std::to_string(bytes) + ": leave its header out");
  }
  // Bisects for the capacity. No filter is meant for more keys than it has bits.
  uint64_t fits = 1, too_many = shape.array_bits() + 1;
  while (too_many - fits > 1) {
    shape.capacity = (fits + too_many) / 2;
    if (expected_rate(shape) <= rate) {
      fits = shape.capacity;
    } else {
      too_many = shape.capacity;
    }
  }
  shape.capacity = fits;
  return shape;
}

std::string parquet_bitset_of(const Storage& storage, const Seed& seed) {
  const Shape& shape = storage.shape();
  if (shape.design != Design::split_block || seed != Seed::known({})) {
    throw std::invalid_argument(
        "Parquet reads only split-block under the zero seed: use wilt::ParquetFilter");
  }
  if (shape.salt != 0) {
    throw std::invalid_argument(
        "clear() has changed this filter's hash, so Parquet's readers would miss its keys: make a "
        "new wilt::ParquetFilter in place of clearing");
  }
  if (!std::has_single_bit(shape.bytes()) || shape.bytes() > kMostBytes) {
    throw std::invalid_argument(
        "Arrow reads only a power of two of bytes, up to 128 MiB: use wilt::ParquetFilter");
  }
  std::string bitset(shape.bytes(), '\0');
  storage.view().copy_out(0, bitset.size(), bitset.data());
  return bitset;
}

}  // namespace wilt::detail
