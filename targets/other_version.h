// The target of --against. It runs in a process of its own, because two versions of one library
// would share their names in one process, and the first to be loaded would answer for both.
#pragma once

#include "wilt/targets/options.h"
#include "wilt/targets/target.h"

namespace wilt {

// It gets the options if it has any. Throws Error if it cannot be opened.
std::unique_ptr<Target> open_other_version(const std::string& name, const TargetOptions& options);

// The program calls this first. If it was started as that process, this does not return.
void serve_other_version_if_asked(int count, char** arguments);

}  // namespace wilt
