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

size_t KeySet::add(Key key) {
  const uint32_t key_hash = hash(key);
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
