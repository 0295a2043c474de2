// The checks that need no adversary, by family.
#pragma once

#include <vector>

#include "wilt/checking/check.h"

namespace wilt {

std::vector<Check> script_checks();
std::vector<Check> capacity_checks();
std::vector<Check> extreme_checks();
std::vector<Check> saving_checks();
std::vector<Check> thread_checks();
std::vector<Check> rate_checks();
std::vector<Check> history_checks();
std::vector<Check> structure_checks();
std::vector<Check> near_miss_checks();
std::vector<Check> load_checks();
std::vector<Check> user_checks();

}  // namespace wilt
