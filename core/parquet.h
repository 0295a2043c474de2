// The Bloom filter of a Parquet column: `split-block` under XXH64 with no seed. The format leaves
// no room for a secret, so anyone can choose keys against it. Needs xxHash's header.
#pragma once

#include "wilt/core/detail/parquet_bitset.h"
#include "wilt/core/filter.h"
#include "wilt/core/hashes/xxhash.h"

namespace wilt {

class ParquetFilter : public Filter<weak::Xxh64> {
 public:
  // Takes a power of two of bytes, up to 128 MiB, as Arrow requires. Throws std::invalid_argument.
  ParquetFilter(uint64_t capacity, double rate)
      : ParquetFilter(detail::parquet_shape_for_rate(capacity, rate)) {}

  // Copies the bytes that follow a BloomFilterHeader. They do not say their capacity, so it is
  // taken to be the most keys that keep `rate`. Throws LoadError unless they are whole blocks.
  static ParquetFilter from_bitset(std::string_view bitset, double rate = 0.01) {
    ParquetFilter filter(detail::parquet_shape_of_bitset(bitset.size(), rate));
    std::memcpy(filter.storage_.bytes().data(), bitset.data(), bitset.size());
    return filter;
  }

  static ParquetFilter load(std::string_view bytes, const Seed& seed) {
    return ParquetFilter(Filter::load(bytes, seed));
  }
  static ParquetFilter load(std::istream& in, const Seed& seed) {
    return ParquetFilter(Filter::load(in, seed));
  }
  static ParquetFilter load_file(const std::filesystem::path& path, const Seed& seed) {
    return ParquetFilter(Filter::load_file(path, seed));
  }

  using Filter::insert;
  using Filter::may_contain;
  using Filter::test_and_insert;

  // Parquet hashes an integer at the width of its column, which a narrow type leaves open. Pass an
  // int64_t for INT64, and bytes_of<int32_t>(value) for INT32.
  void insert(detail::NarrowInteger auto) = delete;
  bool may_contain(detail::NarrowInteger auto) const = delete;
  bool test_and_insert(detail::NarrowInteger auto) = delete;

  // A KeyList has widened its integers to 8 bytes. If its bytes are the column's, pass its view().
  void insert(const std::same_as<KeyList> auto&) = delete;
  void may_contain(const std::same_as<KeyList> auto&, std::span<uint8_t>) const = delete;

  template <detail::KeyRange Range>
  void insert(Range&& keys) {
    static_assert(!detail::NarrowInteger<detail::ElementOf<Range>>, "pass int64_t, or Keys::fixed");
    Filter::insert(keys);
  }
  template <detail::KeyRange Range>
  void may_contain(Range&& keys, std::span<uint8_t> answers) const {
    static_assert(!detail::NarrowInteger<detail::ElementOf<Range>>, "pass int64_t, or Keys::fixed");
    Filter::may_contain(keys, answers);
  }

 private:
  explicit ParquetFilter(const Shape& shape) : Filter(shape, Seed::known({})) {}
  explicit ParquetFilter(Filter&& filter) : Filter(std::move(filter)) {}
};

// The bytes for Arrow's BlockSplitBloomFilter::Init, or to follow a BloomFilterHeader. Throws
// std::invalid_argument if a reader would refuse them or miss keys, as after a clear().
inline std::string parquet_bitset(const Filter<weak::Xxh64>& filter) {
  return detail::parquet_bitset_of(filter.storage(), filter.seed());
}

}  // namespace wilt
