// The folder, inside a campaign's --dir, that belongs to one target.
#pragma once

#include <filesystem>
#include <string>

#include "wilt/base/process/descriptor.h"
#include "wilt/fuzz/campaign/job.h"

namespace wilt {

// No other campaign can take the folder while `lock` is open.
struct TargetFolder {
  std::filesystem::path path;
  Descriptor lock;
};

// Makes the folder if need be. Throws Error if another campaign is using it.
TargetFolder take_folder(const std::filesystem::path& dir, const FuzzTarget& target);

// Whether the input lies where a campaign on wilt's own code, or the source tree, keeps inputs.
bool is_own_input(const std::filesystem::path& input);

// Whether the path is in a corpus, or among the findings or crashes, of any target in `dir`.
bool lies_among_inputs(const std::filesystem::path& dir, const std::filesystem::path& file);

// Throws Error unless the folder then exists, and can be written to.
void make_folder(const std::filesystem::path& folder);

}  // namespace wilt
