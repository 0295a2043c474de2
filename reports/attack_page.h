// What the page of an attack shares with that of the demo.
#pragma once

#include "wilt/attacks/exposure.h"

namespace wilt {

// A bar for each share of hostile keys.
std::string wasted_reads_bars(const std::vector<WastedReads>& reads, const Damage& damage,
                              uint64_t capacity);

// How to add a keyed tag to each key, and what that costs.
std::vector<std::string> keyed_tag_advice();

}  // namespace wilt
