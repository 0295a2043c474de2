// Putting hashes in order, for the designs that are built once.
#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace wilt::detail {

// The threads that are worth starting for so many keys.
unsigned workers_for(size_t keys);

// A counting sort of `from` into `to`. Group g is then to[starts[g] .. starts[g + 1]).
template <class GroupOf>
std::vector<size_t> group(std::span<const uint64_t> from, uint64_t* to, size_t groups,
                          GroupOf group_of) {
  // Counts are kept two places on, so that after summing, the entry one place on is the group's
  // start. Filling moves it to the group's end, which is the next one's start.
  std::vector<size_t> starts(groups + 2);
  for (const uint64_t hash : from) ++starts[group_of(hash) + 2];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for (const uint64_t hash : from) to[starts[group_of(hash) + 1]++] = hash;
  return starts;
}

// Sorts by hash * factor, which is odd, and drops repeats. The time is linear on random hashes, and
// n log n on any.
void sort_by_product(std::vector<uint64_t>& hashes, uint64_t factor);

}  // namespace wilt::detail
