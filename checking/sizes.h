// What a false-positive rate costs in a core design, by computation.
#pragma once

#include <optional>
#include <vector>

#include "wilt/core/shape.h"

namespace wilt {

struct FilterSize {
  Design design;
  double rate;
  double bits_per_key;
  unsigned probes;
  std::optional<Shape> shape;  // if a capacity was given
};

// Without a capacity, in the limit of many keys. Throws std::invalid_argument if it cannot be met.
FilterSize size_for(double rate, const Options& options, std::optional<uint64_t> capacity);

struct SizeTable {
  Design design;
  std::vector<unsigned> probes;  // of each column
  // Row i is for a rate of 2^-(i + 1). An empty cell is a rate that cannot be met.
  std::vector<std::vector<std::optional<FilterSize>>> rows;
};

SizeTable size_table(Options options, std::optional<uint64_t> capacity);

}  // namespace wilt
