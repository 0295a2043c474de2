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
  serve_check([&] { return plugin_target(suite.name, suite.resolve); });
}

TestResult run_test(const Suite& suite, const std::string& check_id, uint64_t run_seed,
                    const std::vector<std::string>& replay) {
  Report report =
      run_audit({.target = suite.name,
                 .selection = {suite.selection.threat, suite.selection.deep, {check_id}},
                 .run_seed = run_seed});
  CheckResult& result = report.results.at(0);
  result.replay = shell_command(replay);
  const bool skipped = result.outcome.status == Status::skipped;
  return {result.failed() ? TestResult::fail
          : skipped       ? TestResult::skipped
                          : TestResult::pass,
          label_of(result), printable(result.outcome.summary), details(result)};
}

}  // namespace wilt::detail
