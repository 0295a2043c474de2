// The shapes to measure: every combination of some designs and their parameters.
#pragma once

#include <vector>

#include "wilt/core/shape.h"

namespace wilt {

struct Sweep {
  std::vector<Design> designs;
  std::vector<uint64_t> capacities;
  std::vector<double> bits_per_key;
  std::vector<uint64_t> block_bits, probes;  // empty: as each design chooses
};

// Throws std::invalid_argument for a combination that a design cannot take.
std::vector<Shape> shapes_of(const Sweep& sweep);

}  // namespace wilt
