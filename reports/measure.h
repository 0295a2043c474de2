// The views of `wilt measure`.
#pragma once

#include <string>
#include <vector>

#include "wilt/checking/measure.h"
#include "wilt/checking/sweep.h"

namespace wilt {

// The table, in the parts in which it is printed.
std::string measurement_heading();
std::string measurement_row(const Measurement& measured);
std::string measurement_footer(const std::vector<Measurement>& results, uint64_t run_seed);

std::string to_json(const std::vector<Measurement>& results, uint64_t run_seed);

// The rate against the first parameter that was given a list, with a curve for each design.
std::string to_svg(const Sweep& sweep, const std::vector<Measurement>& results);

}  // namespace wilt
