// The rate of the build-once designs, from following the builder on a filter of many blocks.
#include <algorithm>
#include <cmath>
#include <utility>

#include "wilt/core/designs/balanced.h"

namespace wilt {
namespace {

// Gives every block a Poisson number of further keys.
void add_keys(std::vector<double>& shares, double mean) {
  std::vector<double> sum(shares.size());
  double chance = std::exp(-mean);
  for (size_t more = 0; more < shares.size() && (more <= mean || chance > 1e-10); ++more) {
    for (size_t i = more; i < shares.size(); ++i) sum[i] += chance * shares[i - more];
    chance *= mean / (more + 1);
  }
  shares = std::move(sum);
}

Loads balanced_loads(Design design, double mean) {
  const unsigned choices = rules_of(design).choices;
  const double full = closing_load(design, mean), each = mean / kRanks;
  // Until the load is five standard deviations short of full, no block closes.
  const double quiet_load = std::pow(std::max(0.0, std::sqrt(full + 6.25) - 3.5), 2);
  const unsigned quiet_ranks = std::min(kRanks - 1.0, quiet_load / each);
  constexpr double kMany = 1e9;
  Loads loads = binomial_loads(std::round(kMany * each * quiet_ranks), kMany);
  loads.shares.resize(full - loads.first + 12 + 4 * std::sqrt(mean));
  std::vector<double>&open = loads.shares, closed(open.size());
  double closed_share = 0;
  for (unsigned rank = quiet_ranks; rank < kRanks; ++rank) {
    const double last_choices = std::pow(closed_share, choices - 1);
    const double other_choices = choices == 2 ? 1 : 1 + closed_share;
    add_keys(open, each * (other_choices + last_choices));
    add_keys(closed, each * last_choices);
    for (size_t i = full - loads.first; i < open.size(); ++i) {
      closed_share += open[i];
      closed[i] += std::exchange(open[i], 0);
    }
  }
  for (size_t i = 0; i < open.size(); ++i) open[i] += closed[i];
  return loads;
}

}  // namespace

RateModel balanced_model(Design design, double keys, double blocks, unsigned block_bits) {
  Loads loads = blocks <= 1 ? Loads{keys, {1}} : balanced_loads(design, keys / blocks);
  return block_model(std::move(loads), block_bits, design == Design::packed ? kBestOfVariants : 0);
}

}  // namespace wilt
