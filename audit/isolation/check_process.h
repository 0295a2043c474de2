// The side of the runner that lives in a check's own process.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "wilt/targets/options.h"
#include "wilt/targets/target.h"

namespace wilt {

// The name of the target, if this process was started to run a check.
std::optional<std::string> requested_target();

// Opens the target, runs the requested check, and ends the process.
[[noreturn]] void serve_check(
    const std::function<std::unique_ptr<Target>(const TargetOptions&)>& open);

}  // namespace wilt
