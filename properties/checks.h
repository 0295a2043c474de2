// The checks that need no adversary. Those whose ids start with "rate." are in rate.cpp, and so on.
#pragma once

#include <vector>

#include "wilt/checking/check.h"

namespace wilt {

std::vector<Check> keys_checks();
std::vector<Check> batch_checks();
std::vector<Check> remove_checks();
std::vector<Check> clear_checks();
std::vector<Check> merge_checks();
std::vector<Check> rebuild_checks();
std::vector<Check> count_checks();
std::vector<Check> save_checks();
std::vector<Check> life_checks();
std::vector<Check> model_checks();
std::vector<Check> settings_checks();
std::vector<Check> memory_checks();
std::vector<Check> threads_checks();
std::vector<Check> rate_checks();
std::vector<Check> near_checks();
std::vector<Check> load_checks();
std::vector<Check> yours_checks();

}  // namespace wilt
