#include "wilt/checking/sweep.h"

#include "wilt/core/sizing.h"

namespace wilt {
namespace {

// Among several designs, one that allows only one value keeps it, whatever the others are given.
std::vector<std::optional<unsigned>> values_for(const Sweep& sweep,
                                                const std::vector<uint64_t>& given,
                                                DesignLimits::Range allowed) {
  const bool fixed = sweep.designs.size() > 1 && allowed.least == allowed.most;
  if (given.empty() || fixed) return {std::nullopt};
  return {given.begin(), given.end()};
}

}  // namespace

std::vector<Shape> shapes_of(const Sweep& sweep) {
  std::vector<Shape> shapes;
  for (const Design design : sweep.designs) {
    const DesignLimits limits = limits_of(design);
    for (const auto width : values_for(sweep, sweep.block_bits, limits.block_bits)) {
      for (const uint64_t capacity : sweep.capacities) {
        for (const double bits : sweep.bits_per_key) {
          for (const auto probes : values_for(sweep, sweep.probes, limits.probes)) {
            shapes.push_back(shape_for_bits(capacity, bits, {design, width, probes}));
          }
        }
      }
    }
  }
  return shapes;
}

}  // namespace wilt
