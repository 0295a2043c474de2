// A Bloom filter that takes keys at any time:
//
//   wilt::Filter seen(1'000'000, 0.01);
//   seen.insert("ada");
//   if (seen.may_contain("ada")) ...
//
// A call that changes a filter must not overlap any other call on it.
#pragma once

#include "wilt/core/detail/filter_base.h"

namespace wilt {

template <SeededHash Hash = SipHash>
class Filter : public detail::FilterBase<Hash> {
 public:
  // Answers yes to an absent key with probability at most `rate`, while it holds up to `capacity`
  // keys. Throws std::invalid_argument for a setting that it cannot meet.
  Filter(uint64_t capacity, double rate, const Options& options = {},
         const Seed& seed = Seed::secret())
      : Filter(shape_for_rate(capacity, rate, options), seed) {}

  explicit Filter(const Shape& shape, const Seed& seed = Seed::secret())
      : detail::FilterBase<Hash>(empty_storage(shape), seed) {}

  // Throws LoadError.
  static Filter load(std::string_view bytes, const Seed& seed) {
    return Filter(Filter::load_storage(bytes, seed, false), seed);
  }

  // Never fails. Past the capacity the rate rises, and health() says so.
  void insert(Key key) { storage_.insert(hash_(key)); }
  void insert(Keys keys) { storage_.insert(detail::Hasher(hash_), keys); }

  // Inserts the key, and returns what may_contain() would have said before.
  bool test_and_insert(Key key) {
    const uint64_t hash = hash_(key);
    const bool present = storage_.contains(hash);
    if (!present) storage_.insert(hash);
    return present;
  }

  void clear() { storage_.clear(); }

  // Adds the other's keys. Throws std::invalid_argument unless it has the same shape and seed.
  void merge(const Filter& other) {
    if (other.seed() != this->seed()) {
      throw std::invalid_argument(
          "only filters with one seed can be merged: make one from the "
          "other's shape() and seed()");
    }
    storage_.merge(other.storage_);
  }

 private:
  using detail::FilterBase<Hash>::storage_;
  using detail::FilterBase<Hash>::hash_;

  Filter(detail::Storage storage, const Seed& seed)
      : detail::FilterBase<Hash>(std::move(storage), seed) {}

  static detail::Storage empty_storage(const Shape& shape) {
    if (is_built_once(shape.design)) {
      throw std::invalid_argument(std::string(name_of(shape.design)) +
                                  " is built once from all its keys: use wilt::Builder");
    }
    return detail::Storage(shape);
  }
};

}  // namespace wilt
