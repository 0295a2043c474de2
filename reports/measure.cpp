#include "wilt/reports/measure.h"

#include <algorithm>
#include <functional>

#include "wilt/base/text.h"
#include "wilt/core/sizing.h"
#include "wilt/reports/plot.h"

namespace wilt {
namespace {

constexpr std::string_view kRow =
    "{:<11} {:>11} {:>6} {:>5} {:>6} {:>9} {:>6} {:>9} {:>6} {:>7} {:>8} {:>5}\n";

// The horizontal axis, and where the shape lies on it.
std::pair<Axis, double> position_of(const Shape& shape, const Sweep& sweep) {
  if (sweep.block_bits.size() > 1) {
    return {{.label = "bits a block", .logarithmic = true}, static_cast<double>(shape.block_bits)};
  }
  if (sweep.capacities.size() > 1) {
    return {{.label = "keys", .logarithmic = true}, static_cast<double>(shape.capacity)};
  }
  if (sweep.probes.size() > 1) return {{.label = "hashes"}, static_cast<double>(shape.probes())};
  return {{.label = "bits a key"}, shape.bits_per_key()};
}

}  // namespace

std::string measurement_heading() {
  return fmt::format(kRow, "design", "keys", "bits", "block", "hashes", "rate", "95%", "computed",
                     "spread", "fullest", "overflow", "lines");
}

std::string measurement_row(const Measurement& measured) {
  const Shape& shape = measured.shape;
  const auto if_blocked = [&](const std::string& text) { return shape.has_blocks() ? text : "-"; };
  const std::string interval =
      measured.rate > 0 ? fmt::format("±{:.1f}%", 100 * (measured.rate_high / measured.rate - 1))
                        : "<" + percent(measured.rate_high);
  return fmt::format(kRow, name_of(shape.design), grouped(shape.capacity),
                     fmt::format("{:.2f}", shape.bits_per_key()),
                     if_blocked(std::to_string(shape.block_bits)), shape.probes(),
                     percent(measured.rate), interval, percent(expected_rate(shape)),
                     if_blocked(fmt::format("{:.2f}", measured.load_spread)),
                     if_blocked(fmt::format("{:.1f}", measured.max_load)),
                     if_blocked(fmt::format("{:.1f}%", 100 * measured.overflow_share)),
                     fmt::format("{:.2f}", measured.lines_per_lookup));
}

std::string measurement_footer(const std::vector<Measurement>& results, uint64_t run_seed) {
  const bool precise =
      std::all_of(results.begin(), results.end(), std::mem_fn(&Measurement::precise));
  return fmt::format(
      "{}run seed {}\n",
      precise ? ""
              : "An interval is wider than asked: its measurement reached the limit of work.\n",
      run_seed);
}

std::string to_svg(const Sweep& sweep, const std::vector<Measurement>& results) {
  Plot plot{.title = "Measured false-positive rate",
            .x = position_of(results.front().shape, sweep).first,
            .y = {.label = "rate", .logarithmic = true, .percent = true}};
  for (const Measurement& measured : results) {
    if (sweep.block_bits.size() > 1 && !measured.shape.has_blocks()) continue;
    const std::string name(name_of(measured.shape.design));
    if (plot.curves.empty() || plot.curves.back().name != name) plot.curves.push_back({name});
    plot.curves.back().x.push_back(position_of(measured.shape, sweep).second);
    plot.curves.back().y.push_back(measured.rate);
  }
  return to_svg(plot);
}

}  // namespace wilt
