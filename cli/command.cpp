#include "wilt/cli/command.h"

#include <algorithm>
#include <cstdlib>
#include <random>

#include <unistd.h>

#include "wilt/base/error.h"
#include "wilt/base/files.h"
#include "wilt/base/text.h"
#include "wilt/targets/catalog.h"

namespace wilt {

Seed parse_seed(const std::string& text) {
  Seed::Bytes seed;
  const std::optional<std::string> bytes = from_hex(text);
  if (!bytes || bytes->size() != seed.size()) {
    throw Error("a seed is 32 hex digits, such as 000102030405060708090a0b0c0d0e0f");
  }
  std::copy(bytes->begin(), bytes->end(), seed.begin());
  return Seed::known(seed);
}

Parameter input_option(std::string name, std::string help, std::string& path) {
  return {std::move(name),
          "FILE",
          std::move(help),
          [&path](const std::string& value) {
            if (value.empty()) throw Error("give a path");
            path = value;
          },
          Parameter::once,
          Parameter::reads};
}

Parameter output_option(std::string name, std::string help, std::string& path) {
  return {std::move(name),
          "FILE",
          std::move(help),
          [&path](const std::string& value) {
            if (value.empty()) throw Error("give a path");
            if (is_plugin_path(value)) throw Error("that is a plugin's name: choose another path");
            check_writable(value);
            path = value;
          },
          Parameter::once,
          Parameter::writes};
}

Parameter json_option(std::string& path) {
  return output_option("--json", "Write the result as JSON", path);
}

Parameter set_option(TargetOptions& options) {
  return {
      "--set", "NAME=VALUE", "An option of the target, such as bits=16; may be repeated",
      [&options](const std::string& option) {
        const size_t equals = option.find('=');
        if (equals == 0 || equals == std::string::npos || option.find('\n') != std::string::npos) {
          throw Error("give NAME=VALUE on one line, such as bits=16");
        }
        options.push_back(option);
      },
      Parameter::many};
}

Parameter run_seed_option(uint64_t& run_seed) {
  run_seed = std::random_device()();
  return {"--run-seed", "N", "Repeat the run that printed this number",
          [&run_seed](const std::string& value) { run_seed = parse_count(value, 0, UINT64_MAX); }};
}

bool use_colour(FILE* stream) {
  const char* no_colour = std::getenv("NO_COLOR");
  return isatty(fileno(stream)) == 1 && (no_colour == nullptr || *no_colour == '\0');
}

FILE* stream_beside(const std::vector<std::string>& paths) {
  return std::find(paths.begin(), paths.end(), "-") == paths.end() ? stdout : stderr;
}

}  // namespace wilt
