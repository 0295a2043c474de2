// The mathematics that designs share: how keys spread over blocks, and how they fill one.
#pragma once

#include <vector>

#include "wilt/core/designs/design.h"
#include "wilt/core/detail/distributions.h"

namespace wilt {

// The share of `bits` that `probes` random probes set.
struct Fill {
  double mean;
  double relative_variance;  // over the square of the mean
};
Fill fill_of(double bits, double probes);

// The chance that `probes` fresh probes all find set bits.
double hit_chance(Fill fill, unsigned probes);

// The chance that two hashes agree in the 32 bits that give their first probes.
inline constexpr double kSameWordChance = 0x1p-32;

// For the block of block.h. A design that keeps the sparsest of several tries gives its `gain`:
// how many standard deviations of the fill that takes off.
RateModel block_model(Loads loads, unsigned block_bits, double gain = 0);

}  // namespace wilt
