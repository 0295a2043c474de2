// The false-positive rate of a Bloom filter, from how probes fill its bits.
#pragma once

#include <functional>

#include "wilt/core/detail/distributions.h"

namespace wilt::detail {

// The rate of a filter of some size, given the number of probes that a key makes.
using RateModel = std::function<double(unsigned probes)>;

// Of the fill: the share of `bits` that `probes` random probes set.
struct FillMoments {
  double mean;
  double relative_variance;  // over the square of the mean
};
FillMoments fill_moments(double bits, double probes);

// The chance that `probes` fresh probes all find set bits.
double hit_chance(FillMoments fill, unsigned probes);

// The chance that at least one of several independent tries succeeds.
double chance_of_any(double chance, unsigned tries);

// The chance that two hashes agree in the 32 bits that give their first probes.
inline constexpr double kSameWordChance = 0x1p-32;

// For the block of block.h. A design that keeps the sparsest of several variants gives its gain:
// how many standard deviations of the fill that takes off.
RateModel block_model(Loads loads, unsigned block_bits, double variant_gain = 0);

}  // namespace wilt::detail
