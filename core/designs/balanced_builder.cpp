// The one builder of `threshold`, `threshold3` and `packed`.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "wilt/core/designs/balanced.h"
#include "wilt/core/detail/parallel.h"

namespace wilt::detail {
namespace {

unsigned workers_for(size_t keys) {
  constexpr size_t kWorthThreads = 20'000;  // starting one costs as much as a few thousand keys
  return keys < kWorthThreads ? 1 : core_count();
}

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

// Linear on random hashes, and n log n on any.
void sort_into(std::span<const uint64_t> from, uint64_t* to) {
  const size_t runs = from.size();
  const auto starts = group(from, to, runs, [=](uint64_t hash) { return scale(hash, runs); });
  for (size_t run = 0; run < runs; ++run) {
    if (starts[run + 1] - starts[run] > 1) std::sort(to + starts[run], to + starts[run + 1]);
  }
}

// Places keys in ascending rank. After each rank, closes the blocks that have become full.
void set_thresholds(Balancing balancing, const View& view, std::span<const uint64_t> hashes) {
  const uint64_t blocks = view.shape.blocks;
  const uint64_t full = closing_load(balancing, 1.0 * hashes.size() / blocks);
  uint8_t* metadata = view.metadata();
  for (uint64_t block = 0; block < blocks; ++block)
    balancing.threshold(metadata, block) = kRanks - 1;
  std::vector<uint32_t> loads(blocks);
  for (const uint64_t hash : hashes) {
    // A threshold admits its own rank, so setting it at once leaves the rest of that rank alone.
    const uint64_t block = accepting_block(balancing, hash, metadata, blocks);
    if (++loads[block] == full) balancing.threshold(metadata, block) = rank_of(hash);
  }
}

}  // namespace

uint64_t closing_load(Balancing balancing, double mean_load) {
  // Closing early narrows the loads further, which pays when variants have narrowed the fills.
  constexpr double kDeviationsEarly = 0.4;  // the best measured at 32 keys a block
  const double early =
      balancing.has_variants ? std::round(kDeviationsEarly * std::sqrt(mean_load)) : 0;
  return std::max(1.0, std::ceil(mean_load) - early);
}

void sort_by_rank(std::vector<uint64_t>& hashes) {
  std::vector<uint64_t> ranked(hashes.size());
  const auto starts = group(hashes, ranked.data(), kRanks, rank_of);
  for_each_index(kRanks, workers_for(hashes.size()), [&](size_t rank, unsigned) {
    const size_t first = starts[rank], count = starts[rank + 1] - first;
    if (count > 0) sort_into({&ranked[first], count}, &hashes[first]);
  });
  hashes.erase(std::unique(hashes.begin(), hashes.end()), hashes.end());
}

void build_balanced(Balancing balancing, const View& view, std::span<const uint64_t> hashes,
                    FillBlock fill_block) {
  set_thresholds(balancing, view, hashes);
  const uint64_t blocks = view.shape.blocks;
  uint8_t* metadata = view.metadata();
  std::vector<uint64_t> placed(hashes.size());
  const auto starts = group(hashes, placed.data(), blocks, [=](uint64_t hash) {
    return accepting_block(balancing, hash, metadata, blocks);
  });
  constexpr uint64_t kRun = 64;  // so that two threads seldom write to one line of metadata
  for_each_index(divide_up(blocks, kRun), workers_for(hashes.size()), [&](size_t run, unsigned) {
    for (uint64_t block = run * kRun; block < std::min(blocks, (run + 1) * kRun); ++block) {
      fill_block(balancing, view, block,
                 {placed.data() + starts[block], starts[block + 1] - starts[block]});
    }
  });
}

}  // namespace wilt::detail
