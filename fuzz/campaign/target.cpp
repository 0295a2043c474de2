// What can be learnt of a target before its campaign, without loading it into this process.
#include <sstream>

#include "wilt/base/error.h"
#include "wilt/base/files.h"
#include "wilt/base/text.h"
#include "wilt/fuzz/campaign/campaign.h"
#include "wilt/fuzz/markers.h"
#include "wilt/targets/catalog.h"

namespace wilt {
namespace {

constexpr std::string_view kHowToInstrument =
    "build it with clang and -fsanitize=address,undefined,fuzzer-no-link";

}  // namespace

std::vector<std::string> fuzzer_names(const std::string& target) {
  if (!target.empty()) parse_target_name(target);
  if (!std::filesystem::exists(fuzzer_program())) {
    throw Error(
        "this wilt was built without fuzzers: run ./dev build; or apt install clang "
        "libclang-rt-dev, and build it again "
        "with -DCMAKE_CXX_COMPILER=clang++ -DWILT_FUZZERS=ON");
  }
  const std::string log = Job({.target = target}, Seconds(60)).wait();
  std::istringstream words{std::string(text_after(log, kListStart))};
  std::vector<std::string> names(std::istream_iterator<std::string>(words), {});
  if (!names.empty()) return names;
  if (const auto error = text_after(log, kErrorStart); !error.empty())
    throw Error(std::string(error));
  if (log.find("ASan runtime") != std::string::npos) {
    throw Error(fmt::format("{} brings another ASan runtime: {}", target, kHowToInstrument));
  }
  const std::optional<FuzzFailure> failure = failure_in(log);
  throw Error(fmt::format("the fuzzer did not start ({}): check that the target loads",
                          failure ? failure->summary : log.substr(0, 200)));
}

std::string what_is_missing(const std::string& target) {
  using Kind = TargetName::Kind;
  const Kind kind = target.empty() ? Kind::core : parse_target_name(target).kind;
  if (kind == Kind::core || kind == Kind::zoo) return "";
  if (kind != Kind::plugin) {
    return "this target is not instrumented, so no coverage guides the search, and only memory "
           "errors that crash are seen";
  }
  // An instrumented library names the runtime's functions among its symbols.
  const std::string library = read_file(target, size_t{4} << 30);
  std::string missing;
  const auto expect = [&](std::string_view symbol, std::string_view what) {
    if (library.find(symbol) == std::string::npos)
      missing.append(missing.empty() ? "" : ", ").append(what);
  };
  expect("__sanitizer_cov_", "coverage guidance");
  expect("__asan_", "ASan");
  expect("__ubsan_", "UBSan");
  if (missing.empty()) return "";
  return fmt::format("{} is fuzzed without {}: {}", printable(target), missing, kHowToInstrument);
}

}  // namespace wilt
