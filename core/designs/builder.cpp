// The one builder of `threshold`, `threshold3` and `packed`.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "wilt/core/designs/balanced.h"
#include "wilt/core/detail/parallel.h"

namespace wilt {
namespace {

// Starting a thread costs about as much as a few thousand keys do.
unsigned workers_for(size_t keys) { return keys < 20'000 ? 1 : core_count(); }

// A counting sort of `from` into `to`. Group g is then to[starts[g] .. starts[g + 1]).
template <class GroupOf>
std::vector<size_t> group(std::span<const uint64_t> from, uint64_t* to, size_t groups,
                          GroupOf group_of) {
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
void set_thresholds(const View& view, const std::vector<uint64_t>& hashes) {
  const Rules& rules = rules_of(view.shape.design);
  const uint64_t blocks = view.shape.blocks;
  const uint64_t full = closing_load(view.shape.design, 1.0 * hashes.size() / blocks);
  uint8_t* table = view.table();
  for (uint64_t block = 0; block < blocks; ++block) table[block * rules.table_bytes] = kRanks - 1;
  std::vector<uint32_t> loads(blocks);
  for (const uint64_t hash : hashes) {
    // A threshold admits its own rank, so setting it at once leaves the rest of that rank alone.
    const uint64_t block = rules.home(view, hash);
    if (++loads[block] == full) table[block * rules.table_bytes] = rank_of(hash);
  }
}

}  // namespace

uint64_t closing_load(Design design, double mean_load) {
  // Closing early narrows the loads further. The factor is the best measured at 32 keys a block.
  const double early = design == Design::packed ? std::round(0.4 * std::sqrt(mean_load)) : 0;
  return std::max(1.0, std::ceil(mean_load) - early);
}

void sort_distinct(std::vector<uint64_t>& hashes) {
  std::vector<uint64_t> ranked(hashes.size());
  const auto starts = group(hashes, ranked.data(), kRanks, rank_of);
  for_each_index(kRanks, workers_for(hashes.size()), [&](size_t rank, unsigned) {
    const size_t first = starts[rank], count = starts[rank + 1] - first;
    if (count > 0) sort_into({&ranked[first], count}, &hashes[first]);
  });
  hashes.erase(std::unique(hashes.begin(), hashes.end()), hashes.end());
}

void build_balanced(const View& view, const std::vector<uint64_t>& hashes) {
  set_thresholds(view, hashes);
  const uint64_t blocks = view.shape.blocks;
  const auto home = rules_of(view.shape.design).home;
  std::vector<uint64_t> placed(hashes.size());
  const auto starts =
      group(hashes, placed.data(), blocks, [&](uint64_t hash) { return home(view, hash); });
  const FillBlock fill = block_filler(view.shape);
  constexpr uint64_t kRun = 64;  // so that two threads seldom write to one line of the table
  for_each_index(divide_up(blocks, kRun), workers_for(hashes.size()), [&](size_t run, unsigned) {
    for (uint64_t block = run * kRun; block < std::min(blocks, (run + 1) * kRun); ++block) {
      fill(view, block, {placed.data() + starts[block], starts[block + 1] - starts[block]});
    }
  });
}

}  // namespace wilt
