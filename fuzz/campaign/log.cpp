#include "wilt/fuzz/campaign/log.h"

#include <algorithm>
#include <charconv>
#include <sstream>

#include <fmt/core.h>

#include "wilt/base/text.h"
#include "wilt/fuzz/campaign/job.h"
#include "wilt/fuzz/markers.h"

namespace wilt {
namespace {

constexpr size_t kNone = std::string_view::npos;

uint64_t number_after(std::string_view log, std::string_view start) {
  const std::string_view text = text_after(log, start);
  const size_t first = std::min(text.size(), text.find_first_not_of(' '));
  uint64_t number = 0;
  std::from_chars(text.data() + first, text.data() + text.size(), number);
  return number;
}

std::string_view base_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

bool is_runtime(std::string_view frame) {
  constexpr std::string_view kSigns[] = {" in __",
                                         " in fuzzer::",
                                         " in operator new",
                                         " in operator delete",
                                         " in malloc ",
                                         " in calloc ",
                                         " in realloc ",
                                         " in free ",
                                         " in mem",
                                         " in posix_memalign ",
                                         " in aligned_alloc ",
                                         " in raise ",
                                         " in abort ",
                                         "/libc.so",
                                         "/libstdc++",
                                         "/libgcc",
                                         "/include/c++/",
                                         "/sysdeps/"};
  return std::any_of(std::begin(kSigns), std::end(kSigns),
                     [frame](std::string_view sign) { return frame.find(sign) != kNone; });
}

// The innermost frame that is the program's own: "#1 0x55 in f(int) /src/a.c:3:9" gives
// "a.c:3", and "#1 0x55 in f (/lib/a.so+0x1f) (BuildId: 9c)" gives "a.so+0x1f".
std::string place_in(std::string_view report) {
  std::istringstream lines{std::string(report)};
  for (std::string frame; std::getline(lines, frame);) {
    if (!frame.starts_with("    #") || is_runtime(frame)) continue;
    frame = frame.substr(0, frame.find(" (BuildId"));
    const std::string_view place = base_name(std::string_view(frame).substr(frame.rfind(' ') + 1));
    return printable(
        place.substr(0, std::min(place.find(')'), place.find(':', place.find(':') + 1))));
  }
  return "an unknown place";
}

std::optional<FuzzFailure> violation_in(std::string_view log) {
  const std::string_view symptom = text_after(log, kSymptomStart);
  if (symptom.empty()) return std::nullopt;
  return FuzzFailure{.symptom = static_cast<Symptom>(number_after(log, kSymptomStart)),
                     .summary = printable(text_after(log, kFindingStart)),
                     .signature = std::string(symptom)};
}

std::optional<FuzzFailure> crash_in(std::string_view log) {
  const size_t undefined = log.find("runtime error: ");
  const size_t start =
      std::min({undefined, log.find("ERROR: AddressSan"), log.find("ERROR: libFuzzer")});
  if (start == kNone) return std::nullopt;
  const std::string_view report = log.substr(start), headline = report.substr(0, report.find('\n'));
  const auto says = [headline](std::string_view words) { return headline.find(words) != kNone; };
  if (says("timeout after")) {
    return FuzzFailure{.symptom = Symptom::hang,
                       .summary = fmt::format("a call did not return in {} s", kHangSeconds),
                       .is_limit = true};
  }
  if (says("out-of-memory (used")) {
    return FuzzFailure{
        .symptom = Symptom::memory, .summary = "used gigabytes of memory", .is_limit = true};
  }

  std::string what(text_after(report, "SUMMARY: AddressSanitizer: ", " "));
  if (what.empty()) what = text_after(headline, ": ");
  if (start == undefined) what = headline.substr(headline.find(": ") + 2);
  if (what == "allocation-size-too-big")
    what = fmt::format("allocates over {} MiB", kMostAllocatedMiB);
  const std::string place = place_in(report);
  return FuzzFailure{Symptom::crash, fmt::format("{} at {}", printable(what), place), place};
}

}  // namespace

std::string_view text_after(std::string_view log, std::string_view start, std::string_view end) {
  const size_t at = log.rfind(start);
  if (at == kNone) return "";
  log.remove_prefix(at + start.size());
  return log.substr(0, log.find(end));
}

Counts counts_in(std::string_view log) {
  return {std::max(number_after(log, "\n#"), number_after(log, "number_of_executed_units:")),
          number_after(log, " cov: "), number_after(log, " corp: ")};
}

std::optional<FuzzFailure> failure_in(std::string_view log) {
  std::optional<FuzzFailure> failure = violation_in(log);
  if (!failure) failure = crash_in(log);
  if (failure) failure->example = text_after(log, kCaseStart, kCaseEnd);
  return failure;
}

}  // namespace wilt
