// What can be asked of any filter. All of it may be called from several threads at once.
#pragma once

#include <stdexcept>
#include <string>

#include "wilt/core/format.h"
#include "wilt/core/hashes/siphash.h"
#include "wilt/core/health.h"
#include "wilt/core/sizing.h"

namespace wilt {

template <SeededHash Hash>
class FilterBase {
 public:
  // False means that the key was never inserted.
  bool may_contain(Key key) const { return table_.kernels().contains(table_.view(), hash_(key)); }

  // Writes 0 or 1 for each key. Several times faster than asking for them one by one.
  void may_contain(Keys keys, std::span<uint8_t> answers) const {
    if (answers.size() < keys.size()) throw std::invalid_argument("each key needs one answer");
    table_.kernels().contains_batch(table_.view(), Hasher(hash_), keys, answers.data());
  }

  // These two read the whole filter.
  Health health(double false_alarm = kFalseAlarm) const { return health_of(table_, false_alarm); }
  double estimated_keys() const { return health().keys; }

  // The bytes do not hold the seed: keep seed().bytes() too, as you would a password.
  std::string save() const {
    std::string bytes(format::saved_size(shape()), '\0');
    format::save(table_, identity(seed_), bytes.data());
    return bytes;
  }

  const Shape& shape() const { return table_.shape(); }
  const Seed& seed() const { return seed_; }
  const Table& table() const { return table_; }

 protected:
  FilterBase(Table table, const Seed& seed) : table_(std::move(table)), hash_(seed), seed_(seed) {}

  static Table load_table(std::string_view bytes, const Seed& seed, bool built_once) {
    Table table = format::load(bytes, identity(seed));
    if (is_built_once(table.shape().design) != built_once) {
      throw LoadError(built_once ? "these bytes hold a Filter, not a SealedFilter"
                                 : "these bytes hold a SealedFilter, not a Filter");
    }
    return table;
  }

  static format::Identity identity(const Seed& seed) {
    return format::identify(Hash::name, seed, Hash(seed)(format::kSampleKey));
  }

  Table table_;
  Hash hash_;
  Seed seed_;
};

}  // namespace wilt
