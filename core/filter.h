// A Bloom filter that takes keys at any time:
//
//   wilt::Filter seen(1'000'000, 0.01);
//   seen.insert("ada");
//   if (seen.may_contain("ada")) ...
//
// A call that changes a filter must not overlap any other call on it. concurrent.h lifts that.
#pragma once

#include "wilt/core/detail/filter_base.h"

namespace wilt {

template <SeededHash Hash = SipHash>
class Filter : public detail::FilterBase<Hash> {
  using Base = detail::FilterBase<Hash>;

 public:
  // Answers yes to an absent key with probability at most `rate`, while it holds up to `capacity`
  // keys. Throws std::invalid_argument for a setting that it cannot meet.
  Filter(uint64_t capacity, double rate, const Options& options = {},
         const Seed& seed = Seed::secret())
      : Filter(shape_for_rate(capacity, rate, options), seed) {}

  explicit Filter(const Shape& shape, const Seed& seed = Seed::secret())
      : Base(empty_storage(shape), seed) {}

  // These throw LoadError for bad bytes, and std::system_error if they cannot read.
  static Filter load(std::string_view bytes, const Seed& seed) {
    return loaded(detail::format::borrow(bytes, Base::identity(seed)).copy(), seed);
  }
  static Filter load(std::istream& in, const Seed& seed) {
    return loaded(detail::format::load(in, Base::identity(seed)), seed);
  }
  static Filter load_file(const std::filesystem::path& path, const Seed& seed) {
    return loaded(detail::format::load_file(path, Base::identity(seed)), seed);
  }

  // Takes bytes or an integer, a batch, or any range of strings or integers. Never fails: past the
  // capacity the rate rises, and health() says so.
  void insert(const detail::KeyArgument& key) { storage_.insert(hash_(key.bytes())); }
  void insert(const Keys& keys) { storage_.insert(detail::Hasher(hash_), keys); }
  template <detail::KeyRange Range>
  void insert(Range&& keys) {
    detail::for_each_batch_of(keys, [this](const Keys& batch) { insert(batch); });
  }

  // Inserts the key, and returns what may_contain() would have said before.
  bool test_and_insert(const detail::KeyArgument& key) {
    const uint64_t hash = hash_(key.bytes());
    const bool present = storage_.contains(hash);
    if (!present) storage_.insert(hash);
    return present;
  }

  // Also moves on to the next salt, so that what was learnt from the answers so far is of no use.
  void clear() {
    storage_.clear();
    hash_.reset(this->seed(), this->shape());
  }

  // Adds the other's keys. Throws std::invalid_argument unless it has the same seed and shape.
  // Only the capacities may differ, and this filter keeps its own.
  void merge(const Filter& other) {
    if (other.seed() != this->seed()) {
      throw std::invalid_argument(
          "only filters with one seed can be merged: make one from the "
          "other's shape() and seed()");
    }
    storage_.merge(other.storage_);
  }

 protected:
  using Base::hash_;
  using Base::storage_;

 private:
  Filter(detail::Storage storage, const Seed& seed) : Base(std::move(storage), seed) {}

  static detail::Storage empty_storage(const Shape& shape) {
    if (is_built_once(shape.design)) {
      throw std::invalid_argument(std::string(name_of(shape.design)) +
                                  " is built once from all its keys: use wilt::Builder");
    }
    return detail::Storage(shape);
  }

  static Filter loaded(detail::Storage storage, const Seed& seed) {
    if (is_built_once(storage.shape().design)) {
      throw LoadError("these bytes hold a SealedFilter, not a Filter");
    }
    return {std::move(storage), seed};
  }
};

}  // namespace wilt
