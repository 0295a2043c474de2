// The report for a terminal: a line for each check, then each finding, and the verdict last.
#include <algorithm>
#include <sstream>

#include <fmt/core.h>

#include "wilt/base/text.h"
#include "wilt/reports/colour.h"
#include "wilt/reports/reports.h"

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

Style style_of(const CheckResult& result) {
  constexpr Style kStyles[] = {kGreen, kRed, kYellow, kDim};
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
  return field("claim", result.check->claim) + field("case", result.example()) +
         field("cause", result.cause()) + field("replay", result.replay);
}

std::string to_text(const Report& report, bool colour) {
  const auto paint = [colour](Style style, const std::string& text) {
    return styled(text, style, colour);
  };
  const auto row = [&](const CheckResult& result) {
    const std::string label = result.failed() && !result.accepted ? "FAIL" : label_of(result);
    const std::string rest =
        fmt::format("{:<20} {}", result.check->id, printable(result.outcome.summary));
    return fmt::format("  {} {}\n", paint(style_of(result), fmt::format("{:<8}", label)),
                       result.outcome.status == Status::skipped ? paint(kDim, rest) : rest);
  };

  std::string text =
      fmt::format("{} ({})\n\n", paint(kBold, "Audit of " + printable(report.audit.target)),
                  heading(report.audit));
  for (const CheckResult& result : report.results) text += row(result);
  for (const CheckResult& result : report.results) {
    if (result.failed()) text += '\n' + row(result) + details(result);
    if (result.is_stale())
      text += fmt::format("\n  {} no longer occurs: drop its --accept\n", result.check->id);
  }
  std::string word = report.has_failed() ? paint(kRed, "FAIL") : paint(kGreen, "PASS");
  if (!report.incomplete.empty() || report.count(Status::skipped) == report.results.size())
    word = "----";
  return text + fmt::format("\n{}  {}\n      {}, in {:.1f} s\n", word, printable(report.verdict()),
                            report.tally(), report.seconds);
}

}  // namespace wilt
