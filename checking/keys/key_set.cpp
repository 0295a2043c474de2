#include "wilt/checking/keys/key_set.h"

#include <functional>
#include <utility>

namespace wilt {

uint32_t KeySet::hash(Key key) { return static_cast<uint32_t>(std::hash<Key>()(key)); }

size_t KeySet::find(Key key, uint32_t hash) const {
  const size_t mask = slots_.size() - 1;
  size_t at = hash & mask;
  while (slots_[at].number != 0 &&
         (slots_[at].hash != hash || keys_[slots_[at].number - 1] != key)) {
    at = (at + 1) & mask;
  }
  return at;
}

// The slots of a group of keys are fetched from memory together.
void KeySet::insert_all(Keys keys) {
  constexpr size_t kGroup = 32;
  uint32_t hashes[kGroup];
  for (size_t first = 0; first < keys.size(); first += kGroup) {
    const Keys group = keys.slice(first, kGroup);
    for (size_t i = 0; i < group.size(); ++i) {
      hashes[i] = hash(group[i]);
      __builtin_prefetch(&slots_[hashes[i] & (slots_.size() - 1)]);
    }
    for (size_t i = 0; i < group.size(); ++i) add(group[i], hashes[i]);
  }
}

size_t KeySet::add(Key key, uint32_t key_hash) {
  Slot& slot = slots_[find(key, key_hash)];
  if (slot.number != 0) return slot.number - 1;
  keys_.push_back(key);
  slot = {key_hash, static_cast<uint32_t>(keys_.size())};
  if (2 * keys_.size() > slots_.size()) grow();
  return keys_.size() - 1;
}

void KeySet::grow() {
  const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(2 * slots_.size()));
  const size_t mask = slots_.size() - 1;
  for (const Slot& slot : old) {
    if (slot.number == 0) continue;
    size_t at = slot.hash & mask;
    while (slots_[at].number != 0) at = (at + 1) & mask;
    slots_[at] = slot;
  }
}

}  // namespace wilt
