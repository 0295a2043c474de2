#include "wilt/audit/verdict.h"

#include <algorithm>

namespace wilt {
namespace {

bool is_skipped(const CheckResult& result) { return result.outcome.status == Status::skipped; }

bool was_refused(const CheckResult& result) {
  return is_skipped(result) && result.outcome.reason == Reason::refused;
}

bool is_gap(const CheckResult& result) {
  return leaves_a_gap(result.outcome.reason) || (was_refused(result) && result.check->essential);
}

// One of the pattern's checks, if all of them were skipped. Those in other shards may apply.
const CheckResult* without_evidence(const Report& report, const std::string& pattern) {
  Selection all_shards = report.audit.selection;
  all_shards.only = {pattern};
  all_shards.shard = all_shards.shards = 1;
  const CheckResult* last = nullptr;
  for (const Check* check : select_checks(all_shards)) {
    const auto result = std::find_if(report.results.begin(), report.results.end(),
                                     [&](const CheckResult& one) { return one.check == check; });
    if (result == report.results.end() || !is_skipped(*result) || is_gap(*result)) return nullptr;
    last = &*result;
  }
  return last;
}

}  // namespace

std::vector<Gap> gaps_in(const Report& report) {
  const std::vector<CheckResult>& results = report.results;
  std::vector<Gap> gaps;
  for (const CheckResult& result : results) {
    if (is_gap(result)) gaps.push_back({&result});
  }
  for (const std::string& pattern : report.audit.selection.only) {
    if (const CheckResult* result = without_evidence(report, pattern))
      gaps.push_back({result, pattern});
  }
  // A shard without an essential check must not pass a target that refuses everything.
  const auto refused = std::find_if(results.begin(), results.end(), was_refused);
  if (gaps.empty() && refused != results.end() &&
      std::all_of(results.begin(), results.end(), is_skipped)) {
    gaps.push_back({&*refused});
  }
  return gaps;
}

Verdict verdict_of(const Report& report) {
  for (const Finding& finding : report.findings) {
    if (!finding.accepted) return Verdict::fail;
  }
  return gaps_in(report).empty() ? Verdict::pass : Verdict::incomplete;
}

bool is_accepted(const Report& report, const CheckResult& result) {
  return result.outcome.status == Status::fail &&
         std::all_of(report.findings.begin(), report.findings.end(), [&](const Finding& finding) {
           return finding.accepted ||
                  std::count(finding.checks.begin(), finding.checks.end(), result.check) == 0;
         });
}

std::vector<std::string> stale_acceptances(const Report& report) {
  std::vector<std::string> stale;
  for (const std::string& glob : report.audit.accepted) {
    bool was_tested = may_name_a_fault(glob) && report.audit.selection.is_whole();
    bool occurs = false;
    for (const CheckResult& result : report.results) {
      if (!matches_any({glob}, result.check->id)) continue;
      was_tested |= !is_skipped(result);
      occurs |= result.outcome.status == Status::fail;
    }
    for (const Finding& finding : report.findings)
      occurs |= matches_any({glob}, finding.fault.id());
    if (was_tested && !occurs) stale.push_back(glob);
  }
  return stale;
}

}  // namespace wilt
