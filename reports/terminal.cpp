// The report for a terminal: the findings, then a line for each check, and the verdict last.
#include "wilt/base/text.h"
#include "wilt/reports/colour.h"
#include "wilt/reports/reports.h"

namespace wilt {
namespace {

std::string row(const std::string& label, Style style, const std::string& id,
                const std::string& summary, bool colour) {
  const std::string rest = fmt::format("{:<20} {}", id, printable(summary));
  return fmt::format("  {} {}\n", styled(fmt::format("{:<8}", label), style, colour),
                     styled(rest, kDim, colour && style == kDim));
}

std::string row(const Report& report, const CheckResult& result, bool colour) {
  constexpr Style kStyleOfStatus[] = {kGreen, kRed, kYellow, kDim};
  const Status status = result.outcome.status;
  const bool accepted = is_accepted(report, result);
  const std::string label = status == Status::fail && !accepted ? "FAIL" : label_of(report, result);
  std::vector<std::string> ids;
  for (const Finding* finding : findings_of(report, result)) ids.push_back(finding->fault.id());
  const std::string summary =
      ids.empty() ? result.outcome.summary : fmt::format("see {}", fmt::join(ids, ", "));
  return row(label, accepted ? kYellow : kStyleOfStatus[static_cast<int>(status)], result.check->id,
             summary, colour);
}

std::string duration(double seconds) {
  if (seconds < 100) return fmt::format("{:.0f} s", seconds);
  return seconds < 6000 ? fmt::format("{:.0f} min", seconds / 60)
                        : fmt::format("{:.0f} h", seconds / 3600);
}

}  // namespace

std::string to_text(const Report& report, bool colour) {
  std::string text = fmt::format(
      "{} ({})\n\n",
      styled("Audit of " + printable(with_options(report.audit.target, report.audit.options)),
             kBold, colour),
      heading(report.audit));
  for (const Finding& finding : report.findings) {
    text += row(finding.accepted ? "accepted" : "FINDING", finding.accepted ? kYellow : kRed,
                finding.fault.id(), finding.failure.summary, colour) +
            details(finding) + '\n';
  }
  for (const CheckResult& result : report.results) text += row(report, result, colour);

  std::string notes;
  for (const Gap& gap : gaps_in(report))
    notes += fmt::format("  not judged: {}\n", printable(describe(gap)));
  for (const std::string& glob : stale_acceptances(report)) {
    notes += fmt::format("  {} no longer occurs: drop its --accept\n", printable(glob));
  }
  if (!notes.empty()) text += '\n' + notes;

  constexpr std::pair<const char*, Style> kWords[] = {
      {"PASS", kGreen}, {"FAIL", kRed}, {"INCOMPLETE", kYellow}};
  const auto [word, style] = kWords[static_cast<int>(verdict_of(report))];
  return text + fmt::format("\n{}  {}\n      {}, in {:.1f} s\n", styled(word, style, colour),
                            printable(conclusion(report)), tally(report), report.seconds);
}

std::string to_text(const Progress& progress) {
  const std::string left =
      progress.seconds_left ? ", about " + duration(*progress.seconds_left) + " left" : "";
  return fmt::format("[{}/{}] {}{}: {}", progress.done, progress.total, duration(progress.seconds),
                     left, fmt::join(progress.running, ", "));
}

}  // namespace wilt
