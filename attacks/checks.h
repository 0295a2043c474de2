// The audit's checks that need an adversary.
#pragma once

#include <vector>

#include "wilt/checking/check.h"

namespace wilt {

// attack.*, seed.* and observer.*.
std::vector<Check> attack_checks();

}  // namespace wilt
