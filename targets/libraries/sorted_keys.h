// The keys of a table file, which RocksDB and LevelDB both take in order.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "wilt/core/keys.h"

namespace wilt {

// Calls `take` with each distinct key, in bytewise order. Sorting by a copy of the first eight
// bytes spares most comparisons a miss of the cache.
template <class Take>
void for_each_sorted(Keys keys, Take take) {
  struct Entry {
    uint64_t head;
    size_t index;
  };
  std::vector<Entry> order(keys.size());
  for (size_t i = 0; i < keys.size(); ++i) {
    uint64_t head = 0;
    keys[i].copy(reinterpret_cast<char*>(&head), sizeof head);
    order[i] = {__builtin_bswap64(head), i};
  }
  std::sort(order.begin(), order.end(), [keys](const Entry& a, const Entry& b) {
    return a.head != b.head ? a.head < b.head : keys[a.index] < keys[b.index];
  });
  for (size_t i = 0; i < order.size(); ++i) {
    const bool repeats = i > 0 && order[i].head == order[i - 1].head &&
                         keys[order[i].index] == keys[order[i - 1].index];
    if (!repeats) take(keys[order[i].index]);
  }
}

}  // namespace wilt
