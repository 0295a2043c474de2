// Distinct keys in the order of their arrival, at 16 to 32 bytes a key beyond the list itself.
#pragma once

#include <cstdint>
#include <vector>

#include "wilt/core/keys.h"

namespace wilt {

class KeySet {
 public:
  KeySet() = default;
  explicit KeySet(Keys keys) { insert_all(keys); }

  // Returns whether the key is new.
  bool insert(Key key) {
    const size_t before = size();
    return add(key) == before;
  }
  // Faster than one at a time, once the set has outgrown the cache.
  void insert_all(Keys keys);
  // Returns the key's index in the list, new or not.
  size_t add(Key key) { return add(key, hash(key)); }
  bool contains(Key key) const { return slots_[find(key, hash(key))].number != 0; }

  size_t size() const { return keys_.size(); }
  const KeyList& list() const& { return keys_; }
  KeyList list() && { return std::move(keys_); }

 private:
  struct Slot {
    uint32_t hash = 0;
    uint32_t number = 0;  // the key's index plus one, or 0 for a free slot
  };

  static uint32_t hash(Key key);
  size_t find(Key key, uint32_t hash) const;
  size_t add(Key key, uint32_t key_hash);
  void grow();

  KeyList keys_;
  std::vector<Slot> slots_{16};
};

}  // namespace wilt
