// Makes a plugin's memory errors visible without sanitizers.
#pragma once

#include <memory>

#include "wilt/targets/target.h"

namespace wilt {

// A view of `target` that copies each argument next to an inaccessible page, or to an odd address
// among junk. Inputs are read-only, and are overwritten once the call returns. For one thread.
std::unique_ptr<Target> behind_guard_pages(Target& target);

}  // namespace wilt
