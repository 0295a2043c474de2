// A target made of the C functions in plugin.h.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "wilt/targets/target.h"

namespace wilt {

// Returns the contract's function of that name, or null.
using Resolver = std::function<void*(const char* name)>;

// Both throw Error if a required function is missing. `name` is for that message.
std::unique_ptr<Target> plugin_target(const std::string& name, const Resolver& resolve);
std::unique_ptr<Target> open_plugin(const std::string& path);

}  // namespace wilt
