// How large a filter must be. A setting that cannot be met throws std::invalid_argument.
#pragma once

#include "wilt/core/shape.h"

namespace wilt {

inline constexpr double kLeastRate = 1e-12;

// The smallest filter whose mean false-positive rate, holding `capacity` keys, is at most `rate`.
// Equal hashes may take `solved` past that by a ten-thousandth.
Shape shape_for_rate(uint64_t capacity, double rate, const Options& options = {});

// The largest filter that fits the bits, metadata included; but at least one block.
Shape shape_for_bits(uint64_t capacity, double bits_per_key, const Options& options = {});

// The mean rate of such filters at their capacity, over seeds.
double expected_rate(const Shape& shape);

struct Cost {
  double bits_per_key;
  unsigned probes;
};

// What a rate costs in the limit of many keys.
Cost cost_of_rate(double rate, const Options& options = {});

}  // namespace wilt
