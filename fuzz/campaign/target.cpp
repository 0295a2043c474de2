// What can be learnt of a target outside a campaign, without loading it into this process.
#include <algorithm>
#include <sstream>

#include "wilt/base/error.h"
#include "wilt/base/files.h"
#include "wilt/base/text.h"
#include "wilt/fuzz/campaign/campaign.h"
#include "wilt/fuzz/campaign/folder.h"
#include "wilt/fuzz/markers.h"
#include "wilt/targets/catalog.h"

namespace wilt {
namespace {

constexpr size_t kShownLogBytes = 200;
constexpr size_t kMostPluginBytes = size_t{4} << 30;

}  // namespace

std::vector<std::string> fuzzer_names(const FuzzTarget& target) {
  if (!target.name.empty()) parse_target_name(target.name);
  if (!std::filesystem::exists(fuzzer_program())) {
    throw Error(
        "this wilt was built without fuzzers: run ./dev build; or apt install clang "
        "libclang-rt-dev, and build it again "
        "with -DCMAKE_CXX_COMPILER=clang++ -DWILT_FUZZERS=ON");
  }
  const std::string log = Job({.target = target}, kLongestShortJob).wait();
  std::istringstream words{std::string(text_after(log, kListStart))};
  std::vector<std::string> names(std::istream_iterator<std::string>(words), {});
  if (!names.empty()) return names;
  if (const auto error = text_after(log, kErrorStart); !error.empty())
    throw Error(std::string(error));
  if (log.find("ASan runtime") != std::string::npos) {
    throw Error(fmt::format("{} brings another ASan runtime: {}", target.name, kHowToInstrument));
  }
  const std::optional<FuzzFailure> failure = failure_in(log);
  throw Error(fmt::format("the fuzzer did not start ({}): check that the target loads",
                          failure ? failure->summary : log.substr(0, kShownLogBytes)));
}

Instrumentation instrumentation_of(const std::string& target) {
  using Kind = TargetName::Kind;
  const Kind kind = target.empty() ? Kind::core : parse_target_name(target).kind;
  if (kind == Kind::core || kind == Kind::zoo)
    return {.coverage = true, .asan = true, .ubsan = true};
  if (kind != Kind::plugin) return {};
  // An instrumented library names the runtime's functions among its symbols.
  const std::string library = read_file(target, kMostPluginBytes);
  const auto names = [&](const char* prefix) { return library.find(prefix) != std::string::npos; };
  return {.coverage = names("__sanitizer_cov_"),
          .asan = names("__asan_"),
          .ubsan = names("__ubsan_"),
          .can_be_added = true};
}

Replay replay_file(const FuzzTarget& target, const std::filesystem::path& input) {
  const std::vector<std::string> names = fuzzer_names(target);
  if (!std::filesystem::is_regular_file(input)) {
    throw Error(fmt::format("there is no file {}: check the path", input.string()));
  }
  const std::string fuzzer = fuzzer_of(input);
  const std::string needs_target = fmt::format(
      "{} may be an input for any target: name it, as in `wilt fuzz ./my_filter.so --replay FILE`",
      input.string());
  if (target.name.empty() && fuzzer == "load") throw Error(needs_target);
  if (std::count(names.begin(), names.end(), fuzzer) == 0) {
    throw Error(
        fmt::format("{} is not an input for this target: give a file whose name starts with its "
                    "fuzzer's, as in {}-1",
                    input.string(), names.front()));
  }
  Replay result = replay(target, input);
  if (result.failure) return result;
  if (!result.passed) throw Error("the replay did not finish: run it again");
  // Any bytes are a sequence, so wilt's own filter would pass what another target fails.
  if (target.name.empty() && fuzzer == "sequence" && !is_own_input(input))
    throw Error(needs_target);
  return result;
}

}  // namespace wilt
