// The one builder of `threshold`, `threshold3` and `packed`.
#include <algorithm>
#include <cmath>

#include "wilt/core/designs/balanced.h"
#include "wilt/core/designs/sorting.h"
#include "wilt/core/detail/parallel.h"

namespace wilt::detail {
namespace {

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

void sort_by_rank(std::vector<uint64_t>& hashes) { sort_by_product(hashes, kRankFactor); }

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
