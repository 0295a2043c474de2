// The options of a target, as --set gives them.
#pragma once

#include <string>
#include <vector>

namespace wilt {

// Each is NAME=VALUE, on one line.
using TargetOptions = std::vector<std::string>;

// Adds them to the words of a command.
inline void add_set_words(std::vector<std::string>& words, const TargetOptions& options) {
  for (const std::string& option : options) words.insert(words.end(), {"--set", option});
}

// "rocksdb with bits=16, filter=ribbon".
inline std::string with_options(std::string target, const TargetOptions& options) {
  for (size_t i = 0; i < options.size(); ++i) target += (i == 0 ? " with " : ", ") + options[i];
  return target;
}

}  // namespace wilt
