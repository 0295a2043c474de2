// JUnit XML. It has no status for `exposed` or accepted, so these pass, and say so in their output.
// A gap is an error.
#include <algorithm>

#include <fmt/format.h>

#include "wilt/reports/plot.h"
#include "wilt/reports/reports.h"

namespace wilt {

std::string to_junit(const Report& report) {
  const std::string suite = escape_markup("wilt audit " + report.audit.target);
  // Readers take what precedes a dot for a Java package, and hide it.
  std::string class_name = suite;
  std::replace(class_name.begin(), class_name.end(), '.', '_');
  const std::vector<Gap> gaps = gaps_in(report);

  std::string cases;
  size_t failures = 0, errors = 0, skips = 0;
  for (const CheckResult& result : report.results) {
    const std::string summary = escape_markup(result.outcome.summary);
    std::string more;
    for (const Finding* finding : findings_of(report, result)) {
      more += escape_markup(fmt::format("\n{}: {}\n{}", finding->fault.id(),
                                        finding->failure.summary, details(*finding)));
    }
    const auto gap = std::find_if(gaps.begin(), gaps.end(),
                                  [&](const Gap& one) { return one.result == &result; });
    std::string body;
    if (result.outcome.status == Status::fail && !is_accepted(report, result)) {
      body = fmt::format("<failure message=\"{}\">{}</failure>", summary, more);
      ++failures;
    } else if (gap != gaps.end()) {
      body = fmt::format("<error message=\"{}\"/>", escape_markup(describe(*gap)));
      ++errors;
    } else if (result.outcome.status == Status::skipped) {
      body = fmt::format("<skipped message=\"{}\"/>", summary);
      ++skips;
    } else {
      const bool stale = no_longer_fails(report, result);
      body = fmt::format("<system-out>{}: {}{}{}</system-out>", label_of(report, result), summary,
                         more, stale ? "\nThe accepted finding no longer occurs." : "");
    }
    cases +=
        fmt::format("    <testcase classname=\"{}\" name=\"{}\" time=\"{:.3f}\">{}</testcase>\n",
                    class_name, result.check->id, result.seconds, body);
  }
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
      "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\" skipped=\"{}\" "
      "time=\"{:.3f}\">\n"
      "{}  </testsuite>\n</testsuites>\n",
      suite, report.results.size(), failures, errors, skips, report.seconds, cases);
}

}  // namespace wilt
