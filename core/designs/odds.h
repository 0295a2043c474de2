// The mathematics that designs share: how keys spread over blocks, and how they fill one.
#pragma once

#include <vector>

#include "wilt/core/designs/design.h"

namespace wilt {

// A distribution of keys a block: shares[i] of the blocks hold first + i.
struct Loads {
  double first = 0;
  std::vector<double> shares;

  template <class Function>
  double mean_of(Function function) const {
    double sum = 0;
    for (size_t i = 0; i < shares.size(); ++i) {
      if (shares[i] > 0) sum += shares[i] * function(first + i);
    }
    return sum;
  }
};

// When each key picks one block. Shares under 10^-25 of the largest are left out.
Loads binomial_loads(double keys, double blocks);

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
