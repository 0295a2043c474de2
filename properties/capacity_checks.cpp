// Filters filled exactly to capacity, at many sizes and at large ones.
#include <algorithm>
#include <cmath>

#include "wilt/base/text.h"
#include "wilt/checking/rates.h"
#include "wilt/properties/checks.h"

namespace wilt {
namespace {

// Every capacity up to `dense`, then steps of about `step` up to `most`. They rise, so the first
// failure is at the smallest.
Outcome sweep(Context& context, uint64_t dense, double step, uint64_t most) {
  constexpr double kRates[] = {0.01, 0.001, 0.1, 1e-5};
  const double fallback = nearest_setting(context, {most, 0.01}).rate;
  uint64_t tried = 0, refused = 0;
  double lowest_load = 1;
  for (uint64_t capacity = 1; capacity <= most; ++capacity) {
    if (capacity > dense) capacity += context.random.below(1 + 2 * step * capacity);
    Setting setting{capacity, kRates[context.random.below(std::size(kRates))]};
    if (!accepts(context.target, setting)) setting.rate = fallback;
    if (setting.rate == fallback && !accepts(context.target, setting)) continue;
    const uint64_t stored = fill_and_verify(context, setting);
    lowest_load = std::min(lowest_load, static_cast<double>(stored) / capacity);
    refused += stored < capacity ? 1 : 0;
    ++tried;
  }
  skip_unless(tried > 0, "the target refused every capacity");
  std::string summary = fmt::format("{} capacities up to {}", grouped(tried), grouped(most));
  if (refused > 0) {
    summary += fmt::format("; {} refused a key early, one at {} load", grouped(refused),
                           percent(lowest_load));
  }
  return {Status::pass, summary};
}

Outcome many(Context& context) {
  const Setting setting =
      nearest_setting(context, {context.random.between(1'100'000, 1'300'000), 0.01});
  const uint64_t stored = fill_and_verify(context, setting);
  skip_unless(stored > 1'000'000, fmt::format("the target took only {} keys", grouped(stored)));
  return {Status::pass, fmt::format("{} keys", grouped(stored))};
}

}  // namespace

std::vector<Check> capacity_checks() {
  const std::string sizing =
      "The table is too tight at some sizes: widen it there, or retry with a new seed";
  return {
      {.id = "keys.capacities",
       .claim = "Filters of many sizes, most not round, take and keep `capacity` keys",
       .cause = sizing,
       .run = [](Context& context) { return sweep(context, 300, 0.015, 33'000); },
       .role = Role::lost_keys},
      {.id = "keys.many",
       .claim = "A filter of over a million keys keeps them all",
       .cause = "A rare hash value, such as 0 or the least integer, is mishandled",
       .run = many,
       .role = Role::lost_keys},
      {.id = "keys.every-capacity",
       .claim = "Filters of every capacity up to 16,384, and many beyond, take and keep their keys",
       .cause = sizing,
       .run = [](Context& context) { return sweep(context, 16'384, 0.005, 200'000); },
       .deep = true},
  };
}

}  // namespace wilt
