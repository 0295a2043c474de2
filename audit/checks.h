// The list of checks, and the choice among them.
#pragma once

#include <string>
#include <vector>

#include "wilt/audit/detail/selection.h"
#include "wilt/checking/check.h"

namespace wilt {

// One run of a sound filter fails with less than this probability.
inline constexpr double kFalseAlarmChance = 1e-6;

const std::vector<Check>& all_checks();

// Each check's share of kFalseAlarmChance, whether or not the others run.
double alpha_per_check();

const Check& check_with_id(const std::string& id);

// Throws Error for a glob that selects nothing.
std::vector<const Check*> select_checks(const Selection& selection);

bool matches_any(const std::vector<std::string>& globs, const std::string& id);

const char* name_of(Threat threat);
const char* name_of(Status status);

}  // namespace wilt
