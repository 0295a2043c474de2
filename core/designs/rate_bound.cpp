#include "wilt/core/designs/rate_bound.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "wilt/core/designs/bloom_rate.h"
#include "wilt/core/sizing.h"

namespace wilt::detail {
namespace {

// Real probes are not quite independent, and block.h's rate is within 1% of that of free ones.
constexpr double kModelError = 1.01;

struct Outcome {
  double rate, chance;
};

// Of one block's rate, in ascending order, when each key picks one block and probes it freely.
std::vector<Outcome> block_outcomes(const Shape& shape) {
  const Loads loads = binomial_loads(shape.capacity, shape.blocks);
  std::vector<Outcome> outcomes(shape.block_bits + 1);
  Occupancy occupancy(shape.block_bits);
  occupancy.add_probes(loads.first * shape.probes());
  for (const double share : loads.shares) {
    for (size_t set = 0; set < outcomes.size(); ++set) {
      outcomes[set].chance += share * occupancy.chance_of(set);
    }
    occupancy.add_probes(shape.probes());
  }
  for (size_t set = 0; set < outcomes.size(); ++set) {
    outcomes[set].rate = std::pow(1.0 * set / shape.block_bits, shape.probes());
  }
  return outcomes;
}

// Drops the highest outcomes, whose chances sum to at most `chance`.
void drop_tail(std::vector<Outcome>& outcomes, double chance) {
  while (outcomes.size() > 1 && outcomes.back().chance <= chance) {
    chance -= outcomes.back().chance;
    outcomes.pop_back();
  }
}

// Chernoff's bound on the mean of so many draws, at the best of a range of slopes. It holds for
// blocks, which share a fixed number of keys, because one being fuller makes no other likelier to
// be.
double highest_mean(const std::vector<Outcome>& outcomes, double draws, double false_alarm) {
  constexpr double kLeastSlope = 0x1p-20, kMostSlope = 0x1p9;  // 2^31 blocks; the range of exp()
  const double top = outcomes.back().rate;
  double best = top;
  for (double slope = kLeastSlope; slope <= kMostSlope; slope *= std::numbers::sqrt2) {
    double growth = 0;
    for (const Outcome& each : outcomes) {
      if (each.chance > 0) growth += each.chance * std::expm1(slope * each.rate / top);
    }
    best = std::min(best, (std::log1p(growth) - std::log(false_alarm) / draws) * top / slope);
  }
  return best;
}

}  // namespace

// The bound is worked out for one choice of block, as a multiple of the mean. Balancing narrows the
// spread as well as lowering the mean, so that multiple serves every design.
double highest_rate_of_blocks(const Shape& shape, double false_alarm) {
  const double promise = expected_rate(shape);
  if (promise * kModelError >= 1) return 1;
  std::vector<Outcome> outcomes = block_outcomes(shape);
  double mean = 0;
  for (const Outcome& each : outcomes) mean += each.rate * each.chance;
  // Half of the false alarms go to some block being fuller than all the outcomes that are kept.
  drop_tail(outcomes, false_alarm / 2 / shape.blocks);
  const double multiple = highest_mean(outcomes, shape.blocks, false_alarm / 2) / mean;
  // By bad luck a few blocks may gain nothing from balancing or from variants.
  const double unlucky_share = std::min(1.0, -std::log(false_alarm) / shape.blocks);
  return std::min(
      1.0, std::lerp(promise, std::max(promise, mean), unlucky_share) * multiple * kModelError);
}

// The number of set bits is distributed as a sum of independent trials (Vatutin and Mikhailov), so
// Bernstein's inequality holds with its exact variance.
double highest_rate_of_array(const Shape& shape, double false_alarm) {
  const double bits = shape.array_bits(), log_odds = -std::log(false_alarm);
  const FillMoments fill = fill_moments(bits, 1.0 * shape.capacity * shape.probes());
  const double mean = fill.mean * bits, variance = fill.relative_variance * mean * mean;
  const double excess = log_odds / 3 + std::sqrt(log_odds * log_odds / 9 + 2 * variance * log_odds);
  return std::min(1.0, std::pow((mean + excess) / bits, shape.probes()) * kModelError);
}

}  // namespace wilt::detail
