// The list of checks, and the choice among them.
#pragma once

#include <string>
#include <vector>

#include "wilt/checking/check.h"

namespace wilt {

// One run of a sound filter fails with less than this probability.
inline constexpr double kFalseAlarmChance = 1e-6;

const std::vector<Check>& all_checks();

// Each check's share of kFalseAlarmChance, whether or not the others run.
double alpha_per_check();

struct Selection {
  Threat threat = Threat::chosen_keys;
  bool deep = false;
  std::vector<std::string> only;  // globs; empty for all
  uint64_t shard = 1, shards = 1;

  bool is_whole() const { return only.empty() && shards == 1; }
};

// Throws Error for a glob that selects nothing.
std::vector<const Check*> select_checks(const Selection& selection);

bool matches_any(const std::vector<std::string>& globs, const std::string& id);

const char* name_of(Threat threat);
const char* name_of(Status status);

}  // namespace wilt
