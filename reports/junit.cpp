// JUnit XML. It has no status for `exposed` or accepted, so these pass, and say so in their output.
#include <algorithm>

#include <fmt/core.h>

#include "wilt/reports/plot.h"
#include "wilt/reports/reports.h"

namespace wilt {

std::string to_junit(const Report& report) {
  const std::string suite = escape_markup("wilt audit " + report.audit.target);
  const auto test_case = [&](const std::string& name, double seconds, const std::string& body) {
    return fmt::format("    <testcase classname=\"{}\" name=\"{}\" time=\"{:.3f}\">{}</testcase>\n",
                       suite, name, seconds, body);
  };
  std::string cases;
  size_t failures = 0;
  for (const CheckResult& result : report.results) {
    const std::string summary = escape_markup(result.outcome.summary);
    const std::string more = result.is_finding() ? '\n' + escape_markup(details(result)) : "";
    std::string body =
        fmt::format("<system-out>{}: {}{}{}</system-out>", label_of(result), summary, more,
                    result.is_stale() ? "\nThe accepted finding no longer occurs." : "");
    if (result.failed() && !result.accepted) {
      body = fmt::format("<failure message=\"{}\">{}</failure>", summary, more);
      ++failures;
    } else if (result.outcome.status == Status::skipped) {
      body = fmt::format("<skipped message=\"{}\"/>", summary);
    }
    cases += test_case(result.check->id, result.seconds, body);
  }
  const size_t errors = report.incomplete.empty() ? 0 : 1;
  if (errors > 0)
    cases += test_case("audit", 0,
                       fmt::format("<error message=\"{}\"/>", escape_markup(report.incomplete)));
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite name=\"{}\" "
      "tests=\"{}\" "
      "failures=\"{}\" errors=\"{}\" skipped=\"{}\" time=\"{:.3f}\">\n{}  "
      "</testsuite>\n</testsuites>\n",
      suite, report.results.size() + errors, failures, errors, report.count(Status::skipped),
      report.seconds, cases);
}

}  // namespace wilt
