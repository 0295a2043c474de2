// What can be asked of any filter. All of it may be called from several threads at once.
#pragma once

#include <stdexcept>
#include <string>

#include "wilt/core/detail/format.h"
#include "wilt/core/hashes/siphash.h"
#include "wilt/core/health.h"
#include "wilt/core/sizing.h"

namespace wilt::detail {

template <SeededHash Hash>
class FilterBase {
 public:
  // False means that the key was never inserted.
  bool may_contain(Key key) const { return storage_.contains(hash_(key)); }

  // Writes 0 or 1 for each key. Several times faster than asking for them one by one.
  void may_contain(Keys keys, std::span<uint8_t> answers) const {
    if (answers.size() < keys.size()) throw std::invalid_argument("each key needs one answer");
    storage_.contains(Hasher(hash_), keys, answers.data());
  }

  // These two read the whole filter.
  Health health(double false_alarm = kFalseAlarm) const { return storage_.health(false_alarm); }
  double estimated_keys() const { return health().keys; }

  // The bytes do not hold the seed: keep seed().bytes() too, as you would a password.
  std::string save() const {
    std::string bytes(format::saved_size(shape()), '\0');
    format::save(storage_, identity(seed_), bytes.data());
    return bytes;
  }

  const Shape& shape() const { return storage_.shape(); }
  const Seed& seed() const { return seed_; }

  // For wilt's own tools. It may change in any release.
  const Storage& storage() const { return storage_; }

 protected:
  FilterBase(Storage storage, const Seed& seed)
      : storage_(std::move(storage)), hash_(seed), seed_(seed) {}

  static Storage load_storage(std::string_view bytes, const Seed& seed, bool built_once) {
    Storage storage = format::load(bytes, identity(seed));
    if (is_built_once(storage.shape().design) != built_once) {
      throw LoadError(built_once ? "these bytes hold a Filter, not a SealedFilter"
                                 : "these bytes hold a SealedFilter, not a Filter");
    }
    return storage;
  }

  static format::Identity identity(const Seed& seed) {
    return format::identify(Hash::name, seed, Hash(seed)(format::kSampleKey));
  }

  Storage storage_;
  Hash hash_;
  Seed seed_;
};

}  // namespace wilt::detail
