// For work that shares the terminal, as an attack does, on a target that may crash or hang.
#pragma once

#include <functional>

#include "wilt/audit/isolation/watch.h"

namespace wilt {

// Does the work in a fork, and returns its exit status. It must call the target only through
// `watched`. Throws Error, which says where, if the target ends the fork or hangs in it.
int run_watched(const std::function<int(Watch&)>& work);

}  // namespace wilt
