// Targets by name.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "wilt/targets/builtin/core_target.h"
#include "wilt/targets/options.h"
#include "wilt/targets/target.h"

namespace wilt {

struct TargetName {
  enum class Kind { core, library, zoo, plugin, pipe } kind;
  std::string what;  // the design, library, planted bug, path or command
  std::string hash;  // of a core design
};

// Whether it ends in .so, or in .so and a version, as in libf.so.1.2.
bool is_plugin_path(std::string_view name);

// Runs nothing and loads nothing. Throws Error for an unknown name.
TargetName parse_target_name(const std::string& name);

// Throws Error if the target cannot be had, or does not understand an option.
std::unique_ptr<Target> open_target(const std::string& name, const CoreOverrides& overrides = {},
                                    const TargetOptions& options = {});

// To end the advice of an error about a size: ", or --set bits=N, ...", if wilt knows of options.
std::string or_its_options(const std::string& name);

}  // namespace wilt
