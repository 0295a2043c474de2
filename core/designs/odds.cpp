#include "wilt/core/designs/odds.h"

#include <algorithm>
#include <cmath>

namespace wilt {

Fill fill_of(double bits, double probes) {
  if (probes == 0) return {0, 0};
  const double set = -std::expm1(probes * std::log1p(-1 / bits)), clear = 1 - set;
  const double covariance =
      clear * clear * std::expm1(probes * std::log1p(-1 / (bits - 1) / (bits - 1)));
  const double variance = (set * clear + (bits - 1) * covariance) / bits;
  return {set, std::max(0.0, variance) / (set * set)};
}

// Bloom's formula is mean^probes, which is too low because the fill varies: by 2% in a 512-bit
// block, and by far more in a tiny filter. This is the moment of a log-normal fill instead. The
// true fill has a lighter upper tail, so the result errs high.
double hit_chance(Fill fill, unsigned probes) {
  const double pairs = probes * (probes - 1.0) / 2;
  return std::min(1.0, std::pow(fill.mean, probes) * std::exp(pairs * fill.relative_variance));
}

RateModel block_model(Loads loads, unsigned block_bits, double gain) {
  return [loads = std::move(loads), block_bits, gain](unsigned hashes) {
    return loads.mean_of([&](double load) {
      Fill half = fill_of(block_bits / 2.0, load * hashes / 2);
      if (gain > 0) half = {half.mean * (1 - gain * std::sqrt(half.relative_variance / 2)), 0};
      // Doubled for the stored keys that share 24 bits, and so half of their probes.
      const double twins = 2 * load * kSameWordChance;
      return hit_chance(half, hashes / 2) * hit_chance(half, hashes - hashes / 2) +
             twins * (hashes > 16 ? hit_chance(half, hashes - 16) : 1);
    });
  };
}

}  // namespace wilt
