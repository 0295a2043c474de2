// The time for which other processes are themselves to blame: they used a processor, or slept.
// Time in which they waited for a busy machine, or in which they or this process were paused, does
// not count.
#pragma once

#include <algorithm>

#include "wilt/base/clock.h"
#include "wilt/base/process/descendants.h"

namespace wilt {

class OwnTime {
 public:
  static constexpr double kTick = 0.05;  // seconds between two calls, at most

  // The seconds since the last call, or 0 at the first.
  double tick(const Usage& usage) {
    const double now = seconds_now();
    // A far longer gap shows that this process did not run, and so saw nothing.
    const double seen = std::min(now - last_tick_, 4 * kTick);
    const double used = usage.processor_seconds - last_usage_.processor_seconds;
    const bool slept = usage.asleep && last_usage_.asleep, is_first = last_tick_ == 0;
    last_tick_ = now;
    last_usage_ = usage;
    if (is_first) return 0;
    return slept ? seen : std::clamp(used, 0.0, seen);
  }

 private:
  double last_tick_ = 0;
  Usage last_usage_;
};

}  // namespace wilt
