// What can be asked of any filter. All of it may be called from several threads at once.
#pragma once

#include <stdexcept>
#include <string>

#include "wilt/core/detail/format.h"
#include "wilt/core/detail/key_ranges.h"
#include "wilt/core/detail/salted_hash.h"
#include "wilt/core/hashes/siphash.h"
#include "wilt/core/health.h"
#include "wilt/core/sizing.h"

namespace wilt::detail {

template <SeededHash Hash>
class FilterBase {
 public:
  // False means that the key was never inserted. A key is bytes, or an integer.
  bool may_contain(const KeyArgument& key) const { return storage_.contains(hash_(key.bytes())); }

  // Writes 0 or 1 for each key. Several times faster than asking for them one by one.
  void may_contain(const Keys& keys, std::span<uint8_t> answers) const {
    if (answers.size() < keys.size()) throw std::invalid_argument("each key needs one answer");
    storage_.contains(Hasher(hash_), keys, answers.data());
  }

  // The same for any range of strings or integers.
  template <KeyRange Range>
  void may_contain(Range&& keys, std::span<uint8_t> answers) const {
    for_each_batch_of(keys, [&](const Keys& batch) {
      may_contain(batch, answers);
      answers = answers.subspan(batch.size());
    });
  }

  // These two read the whole filter.
  Health health(double false_alarm = kFalseAlarm) const { return storage_.health(false_alarm); }
  double estimated_keys() const { return health().keys; }

  // What is saved does not hold the seed: keep seed().to_hex() too, as you would a password.
  std::string save() const {
    std::string bytes;
    bytes.reserve(format::saved_size(shape()));
    format::save(storage_, identity(seed_), [&](std::string_view piece) { bytes += piece; });
    return bytes;
  }

  // These two make no copy of the filter, and throw std::system_error if they cannot write. A file
  // is replaced at one stroke, or not at all.
  void save(std::ostream& out) const { format::save(storage_, identity(seed_), out); }
  void save_file(const std::filesystem::path& path) const {
    format::save_file(storage_, identity(seed_), path);
  }

  const Shape& shape() const { return storage_.shape(); }
  const Seed& seed() const { return seed_; }

  // For wilt's own tools. It may change in any release.
  const Storage& storage() const { return storage_; }

 protected:
  FilterBase(Storage storage, const Seed& seed)
      : storage_(std::move(storage)), hash_(seed, storage_.shape()), seed_(seed) {}

  static format::Identity identity(const Seed& seed) { return format::identity_of<Hash>(seed); }

  Storage storage_;
  SaltedHash<Hash> hash_;
  Seed seed_;
};

}  // namespace wilt::detail
