// The measurements of `wilt demo`: a flood, and one pollution under a fixed and a secret seed.
#pragma once

#include <functional>

#include "wilt/attacks/exposure.h"

namespace wilt {

enum class DemoStep { flood, fixed_seed, secret_seed };

struct Demo {
  uint64_t run_seed = 0;
  Setting setting{100'000, 0.01};
  Damage flood;
  BitSet flooded_bits{0};  // of a filter that holds the flood's keys and ordinary ones
  Damage fixed_seed, secret_seed;
  // Of the filter with the fixed seed.
  std::vector<WastedReads> wasted_reads;
  HitCount with_keyed_tag{};
};

// Fills in `demo`, and calls `measured` after each step. `keyed` must be able to locate its bits.
void measure_demo(Demo& demo, Target& keyed, Target& fixed_seed,
                  const std::function<void(DemoStep)>& measured);

}  // namespace wilt
