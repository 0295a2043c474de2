// How far chance alone can lift one Bloom filter's rate above the mean for its shape.
#pragma once

#include "wilt/core/shape.h"

namespace wilt::detail {

// With its capacity of ordinary keys, a filter's bits imply a higher rate than these with
// probability at most `false_alarm`.
double highest_rate_of_blocks(const Shape& shape, double false_alarm);
double highest_rate_of_array(const Shape& shape, double false_alarm);

}  // namespace wilt::detail
