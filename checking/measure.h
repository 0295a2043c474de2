// Measures a core design on random keys, over as many fresh filters as the precision needs.
#pragma once

#include "wilt/core/detail/parallel.h"
#include "wilt/core/shape.h"

namespace wilt {

// Loads are in keys a block, and are zero for a design without blocks.
struct Measurement {
  Shape shape;                                   // with the mean stash
  double rate = 0, rate_low = 0, rate_high = 0;  // with its 95% interval
  double load_spread = 0;                        // the standard deviation
  double max_load = 0;                           // the fullest block, as a mean over filters
  double overflow_share = 0;                     // of keys that are not in their first choice
  double lines_per_lookup = 0;                   // distinct cache lines, metadata included
  uint64_t filters = 0, lookups = 0;
  bool precise = false;  // false if the budget ran out first
};

// The budget of one measurement, in lookups and again in keys stored.
inline constexpr uint64_t kMeasureBudget = 2'000'000'000;

// `precision` is the half-width wanted of the interval, as a share of the rate. The result does
// not depend on `workers`.
Measurement measure(const Shape& shape, double precision, uint64_t run_seed,
                    unsigned workers = core_count());

}  // namespace wilt
