// A Bloom filter that takes keys at any time:
//
//   wilt::Filter seen(1'000'000, 0.01);
//   seen.insert("ada");
//   if (seen.may_contain("ada")) ...
//
// A call that changes a filter must not overlap any other call on it.
#pragma once

#include <algorithm>

#include "wilt/core/filter_base.h"

namespace wilt {

template <SeededHash Hash = SipHash>
class Filter : public FilterBase<Hash> {
 public:
  // Answers yes to an absent key with probability at most `rate`, while it holds up to `capacity`
  // keys. Throws std::invalid_argument for a setting that it cannot meet.
  Filter(uint64_t capacity, double rate, const Options& options = {},
         const Seed& seed = Seed::secret())
      : Filter(shape_for_rate(capacity, rate, options), seed) {}

  explicit Filter(const Shape& shape, const Seed& seed = Seed::secret())
      : FilterBase<Hash>(empty_table(shape), seed) {}

  // Throws LoadError.
  static Filter load(std::string_view bytes, const Seed& seed) {
    return Filter(Filter::load_table(bytes, seed, false), seed);
  }

  // Never fails. Past the capacity the rate rises, and health() says so.
  void insert(Key key) { table_.kernels().insert(table_.view(), hash_(key)); }
  void insert(Keys keys) { table_.kernels().insert_batch(table_.view(), Hasher(hash_), keys); }

  // Inserts the key, and returns what may_contain() would have said before.
  bool test_and_insert(Key key) {
    const uint64_t hash = hash_(key);
    const bool present = table_.kernels().contains(table_.view(), hash);
    if (!present) table_.kernels().insert(table_.view(), hash);
    return present;
  }

  void clear() { std::fill_n(table_.bytes().data(), table_.bytes().size(), 0); }

  // Adds the other's keys. Throws std::invalid_argument unless it has the same shape and seed.
  void merge(const Filter& other) {
    if (other.seed() != this->seed()) {
      throw std::invalid_argument(
          "only filters with one seed can be merged: make one from the "
          "other's shape() and seed()");
    }
    table_.merge(other.table_);
  }

 private:
  using FilterBase<Hash>::table_;
  using FilterBase<Hash>::hash_;

  Filter(Table table, const Seed& seed) : FilterBase<Hash>(std::move(table), seed) {}

  static Table empty_table(const Shape& shape) {
    if (is_built_once(shape.design)) {
      throw std::invalid_argument(std::string(name_of(shape.design)) +
                                  " is built once from all its keys: use wilt::Builder");
    }
    return Table(shape);
  }
};

}  // namespace wilt
