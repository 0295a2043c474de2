#include "wilt/core/designs/bloom_rate.h"

#include <algorithm>
#include <cmath>

#include "wilt/core/designs/block.h"

namespace wilt::detail {

FillMoments fill_moments(double bits, double probes) {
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
double hit_chance(FillMoments fill, unsigned probes) {
  const double pairs = probes * (probes - 1.0) / 2;
  return std::min(1.0, std::pow(fill.mean, probes) * std::exp(pairs * fill.relative_variance));
}

double chance_of_any(double chance, unsigned tries) {
  double any = 0;
  for (unsigned i = 0; i < tries; ++i) any += (1 - any) * chance;
  return any;
}

RateModel block_model(Loads loads, unsigned block_bits, double variant_gain) {
  return [loads = std::move(loads), block_bits, variant_gain](unsigned probes) {
    return loads.mean_of([&](double load) {
      FillMoments half = fill_moments(block_bits / 2.0, load * probes / 2);
      if (variant_gain > 0)
        half = {half.mean * (1 - variant_gain * std::sqrt(half.relative_variance / 2)), 0};
      // Stored keys whose first word equals the lookup's. Those that share only its low 24 bits
      // match half of its probes, and are allowed for by counting twice as many.
      const double twins = 2 * load * kSameWordChance;
      return hit_chance(half, probes / 2) * hit_chance(half, probes - probes / 2) +
             twins * (probes > kSlotsPerWord ? hit_chance(half, probes - kSlotsPerWord) : 1);
    });
  };
}

}  // namespace wilt::detail
