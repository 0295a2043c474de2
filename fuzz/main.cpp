// The instrumented program. It holds every fuzzer, and runs the one that the environment names
// (markers.h), or else the one that it is named after, such as key_file_fuzzer.
#include <cstdlib>
#include <filesystem>

#include <fmt/core.h>

#include "wilt/base/text.h"
#include "wilt/fuzz/detail/entry_points.h"
#include "wilt/fuzz/known_crashes.h"
#include "wilt/fuzz/markers.h"
#include "wilt/fuzz/own/list.h"

namespace wilt {
namespace {

Fuzzer chosen;

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

// A plugin must be loaded before fuzzing starts, or libFuzzer misses its coverage.
void choose(const std::filesystem::path& program) try {
  const std::string target = variable(kTargetVariable);
  TargetOptions options = lines_of(variable(kOptionsVariable));
  std::erase(options, "");
  std::string names;
  for (const auto& [name, fuzzer] : target.empty() ? own_fuzzers() : fuzzers_of(target, options)) {
    if (name == variable(kFuzzerVariable) || program.filename() == name + "_fuzzer")
      chosen = past_known_crashes(fuzzer, variable(kKnownStacksVariable));
    names += name + ' ';
  }
  if (chosen.run) return;
  fmt::print(stderr, "{}{}\n", kListStart, names);
  std::_Exit(2);
} catch (const std::exception& error) {
  fmt::print(stderr, "{}{}\n", kErrorStart, printable(error.what()));
  std::_Exit(2);
}

}  // namespace
}  // namespace wilt

extern "C" int LLVMFuzzerInitialize(int*, char*** arguments) {
  wilt::choose(**arguments);
  return 0;
}

WILT_FUZZER_ENTRY_POINTS(wilt::chosen)
