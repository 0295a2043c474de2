// The real libraries that wilt ships adapters for.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "wilt/targets/target.h"

namespace wilt {

struct Library {
  std::string name;
  std::string summary;     // layout and hash, in a few words
  std::string how_to_get;  // for when it is missing
  std::string adapter;     // in lib/wilt: a plugin or a pipe server
  std::string options;     // that --set may give it
};

const std::vector<Library>& libraries();

// Loads nothing.
bool is_installed(const Library& library);

// Throws Error, with `how_to_get`, if the library is missing.
std::unique_ptr<Target> open_library(const std::string& name);

}  // namespace wilt
