// The health of a `solved` filter. No keys can degrade it, so a flood shows only in what it costs:
// in a bucket that refuses nearly all, or in a large stash.
#include <cmath>

#include "wilt/core/designs/solved.h"

namespace wilt::detail::solved {
namespace {

struct Census {
  uint64_t nonzero_rows = 0, buckets_offered_keys = 0;
  double reaching_stash = 1;  // the share of all hashes that every layer refuses
};

bool was_offered_keys(const uint8_t* bucket, Geometry geometry) {
  return geometry.trailer(bucket).threshold() != 0 || geometry.trailer(bucket).variant() != 0;
}

Census take_census(const View& view, Geometry geometry) {
  Census census;
  for (Layer layer(view, geometry); layer.exists(); layer.advance()) {
    uint64_t ranks_refused = 0;
    for (uint64_t index = 0; index < layer.buckets(); ++index) {
      const uint8_t* bucket = layer.bucket(index);
      ranks_refused += kRanks - std::min(kRanks, geometry.trailer(bucket).threshold());
      census.buckets_offered_keys += was_offered_keys(bucket, geometry);
      for (unsigned row = 0; row < geometry.rows; ++row) {
        census.nonzero_rows += geometry.row(bucket, row) != 0;
      }
    }
    census.reaching_stash *= 1.0 * ranks_refused / kRanks / layer.buckets();
  }
  return census;
}

struct Fullest {
  uint64_t index = 0;
  unsigned threshold = kRanks;
};

Fullest fullest_bucket(const Layer& layer, Geometry geometry) {
  Fullest fullest;
  for (uint64_t index = 0; index < layer.buckets(); ++index) {
    const uint8_t* bucket = layer.bucket(index);
    if (was_offered_keys(bucket, geometry) &&
        geometry.trailer(bucket).threshold() < fullest.threshold) {
      fullest = {index, geometry.trailer(bucket).threshold()};
    }
  }
  return fullest;
}

// A bound on the chance that a bucket, offered `load` keys on average, closes at this threshold or
// sooner. For any count of keys, either more than that rank up to the threshold, by Chernoff's
// bound, or that many are dependent in every variant.
double chance_of_closing(Geometry geometry, double load, unsigned threshold) {
  const double mean = load * (threshold + 1) / kRanks;
  double least = 1;
  for (double count = std::ceil(mean); count < geometry.rows; ++count) {
    const double crowded = std::exp(count - mean + count * std::log(mean / count));
    const double dependent = std::exp2((count - geometry.rows) * kVariants);
    least = std::min(least, crowded + dependent);
  }
  return least;
}

// By Hoeffding's inequality, a sum of so many terms from 0 to 1 passes its mean by more than this
// with at most that chance.
double allowance(double terms, double chance) {
  return std::sqrt(terms * std::log(1 / chance) / 2);
}

}  // namespace

Health health(const View& view, double false_alarm) {
  const Shape& shape = view.shape;
  const Geometry geometry(shape.probes());
  const Layer first_layer(view, geometry);
  const Census census = take_census(view, geometry);
  const Fullest fullest = fullest_bucket(first_layer, geometry);
  const double each_alarm = false_alarm / 3;  // overfilled, and the two signs of a flood
  // A key takes one row, whose bits are random.
  const double match = std::exp2(-1.0 * geometry.row_bits), nonzero = 1 - match;

  Health health;
  health.keys =
      std::max<double>(census.nonzero_rows / nonzero + shape.stashed, census.buckets_offered_keys);
  health.rate = match * (1 - census.reaching_stash) + health.keys * 0x1p-64;
  health.fullest_block = fullest.index / geometry.buckets_per_block();
  health.fullest_fill = 1 - 1.0 * fullest.threshold / kRanks;
  health.overfilled =
      health.keys > shape.capacity + allowance(shape.capacity, each_alarm) / nonzero;
  // The builder makes more rows than there are keys, however far those pass the capacity.
  const double buckets = shape.blocks * geometry.buckets_per_block();
  const double most_load = buckets * geometry.rows / first_layer.buckets();
  health.flooded =
      first_layer.buckets() * chance_of_closing(geometry, most_load, fullest.threshold) <
          each_alarm ||
      shape.stashed > geometry.rows * allowance(buckets, each_alarm);
  return health;
}

}  // namespace wilt::detail::solved
