// The audit of one check, as the result of a test.
#include "wilt/audit/detail/suite.h"

#include "wilt/audit/isolation/check_process.h"
#include "wilt/base/text.h"
#include "wilt/reports/reports.h"
#include "wilt/targets/plugin/plugin_target.h"

namespace wilt::detail {

std::vector<std::string> check_ids(const Suite& suite) {
  std::vector<std::string> ids;
  for (const Check* check : select_checks(suite.selection)) ids.push_back(check->id);
  return ids;
}

void serve_if_requested(const Suite& suite) {
  if (requested_target() != suite.name) return;
  serve_check([&](const TargetOptions&) { return plugin_target(suite.name, suite.resolve); });
}

TestResult run_test(const Suite& suite, const std::string& check_id, uint64_t run_seed,
                    const std::vector<std::string>& replay) {
  Report report =
      run_audit({.target = suite.name,
                 .selection = {suite.selection.threat, suite.selection.deep, {check_id}},
                 .run_seed = run_seed});
  const CheckResult& result = report.results.at(0);
  TestResult test{TestResult::pass, label_of(report, result), printable(result.outcome.summary)};
  if (result.outcome.status == Status::skipped) test.verdict = TestResult::skipped;
  for (Finding& finding : report.findings) {
    finding.replay = shell_command(replay);
    test.details += details(finding);
  }
  // The suite as a whole has no --only pattern, so a check that does not apply is no gap.
  report.audit.selection.only.clear();
  if (verdict_of(report) == Verdict::fail) test.verdict = TestResult::fail;
  if (verdict_of(report) == Verdict::incomplete) {
    test.verdict = TestResult::fail;
    test.details = "incomplete: " + printable(describe(gaps_in(report).front()));
  }
  return test;
}

}  // namespace wilt::detail
