// The rate of the balanced designs, from following the builder on a filter of many blocks.
#include <algorithm>
#include <cmath>
#include <utility>

#include "wilt/core/designs/balanced.h"

namespace wilt::detail {
namespace {

// Gives every block a Poisson number of further keys.
void add_keys(std::vector<double>& shares, double mean) {
  constexpr double kNegligible = 1e-10;
  std::vector<double> sum(shares.size());
  double chance = poisson_chance(mean, 0);
  for (size_t more = 0; more < shares.size() && (more <= mean || chance > kNegligible); ++more) {
    for (size_t i = more; i < shares.size(); ++i) sum[i] += chance * shares[i - more];
    chance *= mean / (more + 1);
  }
  shares = std::move(sum);
}

Loads balanced_loads(Balancing balancing, double mean) {
  const unsigned choices = balancing.choices;
  const double full = closing_load(balancing, mean), each = mean / kRanks;
  // No block closes while the mean load m has m + 5 sqrt(m) under `full`, so start from there. That
  // is sqrt(m) = sqrt(full + 2.5^2) - 2.5, and 1 more is taken off for the longer tail of small m.
  const double quiet_load = std::pow(std::max(0.0, std::sqrt(full + 2.5 * 2.5) - 2.5 - 1), 2);
  const unsigned quiet_ranks = std::min(kRanks - 1.0, quiet_load / each);
  constexpr double kManyBlocks = 1e9;
  Loads loads = binomial_loads(std::round(kManyBlocks * each * quiet_ranks), kManyBlocks);
  // A closed block still takes last choices, but too few blocks get further than this to count.
  const double most_past_full = 12 + 4 * std::sqrt(mean);
  loads.shares.resize(full - loads.first + most_past_full);
  std::vector<double>& open = loads.shares;
  std::vector<double> closed(open.size());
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

std::vector<double> traffic_by_threshold(Balancing balancing, const View& view) {
  std::vector<double> share_with(kRanks), traffic(kRanks);
  for (uint64_t block = 0; block < view.shape.blocks; ++block) {
    share_with[balancing.threshold(view.metadata(), block)] += 1.0 / view.shape.blocks;
  }
  // A block gets the earlier choices of the ranks up to its threshold, and every last choice.
  double refusing = 0, earlier_choices = 0, last_choices = 0;
  for (unsigned rank = 0; rank < kRanks; ++rank) {
    for (unsigned choice = 0; choice + 1 < balancing.choices; ++choice) {
      earlier_choices += std::pow(refusing, choice) / kRanks;
    }
    last_choices += std::pow(refusing, balancing.choices - 1) / kRanks;
    traffic[rank] = earlier_choices;
    refusing += share_with[rank];
  }
  for (double& each : traffic) each += last_choices;
  return traffic;
}

RateModel balanced_model(Balancing balancing, double keys, double blocks, unsigned block_bits) {
  Loads loads = blocks <= 1 ? Loads{keys, {1}} : balanced_loads(balancing, keys / blocks);
  return block_model(std::move(loads), block_bits, balancing.variant_gain());
}

}  // namespace wilt::detail
