#include "wilt/checking/statistics/ideal_filter.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "wilt/core/detail/distributions.h"

namespace wilt {
namespace {

// The chance of each number of set bits, as probes land one by one.
class Occupancy {
 public:
  explicit Occupancy(uint64_t bits) : chances(bits + 1) { chances[0] = 1; }

  void add_probes(uint64_t count) {
    const size_t bits = chances.size() - 1;
    for (; count > 0; --count) {
      for (size_t set = bits; set > 0; --set) {
        const double chance = (chances[set] * set + chances[set - 1] * (bits - set + 1)) / bits;
        chances[set] = chance < 1e-200 ? 0 : chance;  // denormal numbers are slow
      }
      chances[0] = 0;
    }
  }

  std::vector<double> chances;
};

double exact_rate(uint64_t keys, uint64_t bits, uint64_t probes) {
  Occupancy occupancy(bits);
  occupancy.add_probes(keys * probes);
  double rate = 0;
  for (uint64_t set = 1; set <= bits; ++set) {
    rate += occupancy.chances[set] * std::pow(static_cast<double>(set) / bits, probes);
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
      chances[set] += weight * occupancy.chances[set];
  }
  return chances;
}

}  // namespace wilt
