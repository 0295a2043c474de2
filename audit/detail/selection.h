// The choice among the checks.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "wilt/checking/detail/threat.h"

namespace wilt {

struct Selection {
  Threat threat = Threat::chosen_keys;
  bool deep = false;
  std::vector<std::string> only;  // globs; empty for all
  uint64_t shard = 1, shards = 1;

  bool is_whole() const { return only.empty() && shards == 1; }
};

}  // namespace wilt
