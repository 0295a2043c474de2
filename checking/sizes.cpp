#include "wilt/checking/sizes.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "wilt/core/sizing.h"

namespace wilt {
namespace {

// Down to a rate of about one in a million, and as many columns as fit a wide terminal.
constexpr int kTableRows = 20;
constexpr uint64_t kMostTableProbes = 16;

std::optional<FilterSize> size_if_met(double rate, const Options& options,
                                      std::optional<uint64_t> capacity) try {
  return size_for(rate, options, capacity);
} catch (const std::invalid_argument&) {
  return std::nullopt;
}

}  // namespace

FilterSize size_for(double rate, const Options& options, std::optional<uint64_t> capacity) {
  validate(options);
  if (!capacity) {
    const Cost cost = cost_of_rate(rate, options);
    return {options.design, rate, cost.bits_per_key, cost.probes};
  }
  const Shape shape = shape_for_rate(*capacity, rate, options);
  return {options.design, rate, shape.bits_per_key(), shape.probes(), shape};
}

SizeTable size_table(Options options, std::optional<uint64_t> capacity) {
  validate(options);
  const DesignLimits::Range allowed = limits_of(options.design).probes;
  const unsigned least = options.hashes.value_or(allowed.least);
  const unsigned most = options.hashes.value_or(std::min(allowed.most, kMostTableProbes));
  SizeTable table{options.design};
  for (unsigned probes = least; probes <= most; ++probes) table.probes.push_back(probes);
  for (int power = 1; power <= kTableRows; ++power) {
    auto& row = table.rows.emplace_back();
    for (const unsigned probes : table.probes) {
      options.hashes = probes;
      row.push_back(size_if_met(std::ldexp(1, -power), options, capacity));
    }
  }
  return table;
}

}  // namespace wilt
