// The report for a terminal: a line for each check, then each finding, and the verdict last.
#include <algorithm>
#include <sstream>

#include <fmt/core.h>

#include "wilt/audit/reports/reports.h"
#include "wilt/targets/support/text.h"

namespace wilt {
namespace {

std::string field(std::string_view name, const std::string& text) {
  std::string lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line); name = "") {
    lines += fmt::format("    {:<8}{}\n", name, printable(line));
  }
  return lines;
}

const char* style_of(const CheckResult& result) {
  constexpr const char* kStyles[] = {"32", "1;31", "33", "2"};
  return kStyles[static_cast<int>(result.failed() && result.accepted ? Status::exposed
                                                                     : result.outcome.status)];
}

}  // namespace

const char* label_of(const CheckResult& result) {
  return result.failed() && result.accepted ? "accepted" : name_of(result.outcome.status);
}

std::string heading(const Audit& audit) {
  const Selection& selection = audit.selection;
  return fmt::format(
      "threat {}{}{}, run seed {}", name_of(selection.threat), selection.deep ? ", deep" : "",
      selection.shards > 1 ? fmt::format(", shard {}/{}", selection.shard, selection.shards) : "",
      audit.run_seed);
}

std::string details(const CheckResult& result) {
  return field("claim", result.check->claim) + field("case", result.outcome.example) +
         field("cause", result.check->cause) + field("replay", result.replay);
}

std::string to_text(const Report& report, bool colour) {
  const auto paint = [colour](std::string_view style, const std::string& text) {
    return colour ? fmt::format("\x1b[{}m{}\x1b[0m", style, text) : text;
  };
  const auto row = [&](const CheckResult& result) {
    const std::string label = result.failed() && !result.accepted ? "FAIL" : label_of(result);
    const std::string rest =
        fmt::format("{:<20} {}", result.check->id, printable(result.outcome.summary));
    return fmt::format("  {} {}\n", paint(style_of(result), fmt::format("{:<8}", label)),
                       result.outcome.status == Status::skipped ? paint("2", rest) : rest);
  };

  std::string text =
      fmt::format("{} ({})\n\n", paint("1", "Audit of " + printable(report.audit.target)),
                  heading(report.audit));
  for (const CheckResult& result : report.results) text += row(result);
  for (const CheckResult& result : report.results) {
    if (result.failed()) text += '\n' + row(result) + details(result);
    if (result.is_stale())
      text += fmt::format("\n  {} no longer occurs: drop its --accept\n", result.check->id);
  }
  const std::string word = report.has_failed()         ? paint("1;31", "FAIL")
                           : report.incomplete.empty() ? paint("1;32", "PASS")
                                                       : "ERROR";
  return text + fmt::format("\n{}  {}\n      {}, in {:.1f} s\n", word, printable(report.verdict()),
                            report.tally(), report.seconds);
}

}  // namespace wilt
