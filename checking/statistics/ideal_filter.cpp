#include "wilt/checking/statistics/ideal_filter.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "wilt/core/detail/distributions.h"

namespace wilt {
namespace {

double exact_rate(uint64_t keys, uint64_t bits, uint64_t probes) {
  Occupancy occupancy(bits);
  occupancy.add_probes(keys * probes);
  double rate = 0;
  for (uint64_t set = 1; set <= bits; ++set) {
    rate += occupancy.chance_of(set) * std::pow(static_cast<double>(set) / bits, probes);
  }
  return rate;
}

}  // namespace

double textbook_bits_per_key(double rate) { return -std::log2(rate) / std::numbers::ln2; }

double textbook_rate(Setting setting) {
  if (setting.rate < 1e-30) return setting.rate;  // far beyond what any test can measure
  const double bits = setting.capacity * textbook_bits_per_key(setting.rate);
  const double probes = -std::log2(setting.rate);
  double worst = setting.rate;
  for (const double m : {std::floor(bits), std::ceil(bits)}) {
    for (const double k : {std::floor(probes), std::ceil(probes)}) {
      worst = std::max(worst, exact_rate(setting.capacity, std::max(m, 1.0), std::max(k, 1.0)));
    }
  }
  return worst;
}

std::vector<double> fill_distribution(uint64_t block_bits, double mean_keys, unsigned probes) {
  Occupancy occupancy(block_bits);
  std::vector<double> chances(block_bits + 1);
  const auto most_keys = static_cast<uint64_t>(mean_keys + 12 * std::sqrt(mean_keys) + 30);
  for (uint64_t keys = 0; keys <= most_keys; ++keys, occupancy.add_probes(probes)) {
    const double weight = poisson_chance(mean_keys, keys);
    for (uint64_t set = 0; set <= block_bits; ++set)
      chances[set] += weight * occupancy.chance_of(set);
  }
  return chances;
}

}  // namespace wilt
