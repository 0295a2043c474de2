// The checks of whether a filter's seed is a secret.
#pragma once

#include <vector>

#include "wilt/checking/check.h"

namespace wilt {

std::vector<Check> seed_checks();
std::vector<Check> observer_checks();
std::vector<Check> reuse_checks();

}  // namespace wilt
