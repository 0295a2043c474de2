#include "wilt/audit/verdict.h"

#include <algorithm>

namespace wilt {
namespace {

bool is_skipped(const CheckResult& result) { return result.outcome.status == Status::skipped; }

bool is_gap(const CheckResult& result) {
  const Reason reason = result.outcome.reason;
  return leaves_a_gap(reason) ||
         (is_skipped(result) && reason == Reason::refused && result.check->essential);
}

// Null if the run left the check out.
const CheckResult* result_of(const Report& report, const Check& check) {
  const auto found = std::find_if(report.results.begin(), report.results.end(),
                                  [&](const CheckResult& one) { return one.check == &check; });
  return found == report.results.end() ? nullptr : &*found;
}

// One of the pattern's checks, if all of them were skipped. Those in other shards may apply.
const CheckResult* without_evidence(const Report& report, const std::string& pattern) {
  Selection all_shards = report.audit.selection;
  all_shards.only = {pattern};
  all_shards.shard = all_shards.shards = 1;
  const CheckResult* last = nullptr;
  for (const Check* check : select_checks(all_shards)) {
    last = result_of(report, *check);
    if (last == nullptr || !is_skipped(*last) || is_gap(*last)) return nullptr;
  }
  return last;
}

// Whether the run judged all that could show a finding of this id.
bool could_have_found(const Report& report, const std::string& glob) {
  const auto was_left_out = [&](const Check& check) {
    const CheckResult* result = result_of(report, check);
    return matches_any({glob}, check.finds.id()) && (result == nullptr || is_skipped(*result));
  };
  return may_name_a_fault(glob) && report.audit.selection.is_whole() &&
         std::none_of(all_checks().begin(), all_checks().end(), was_left_out);
}

}  // namespace

std::vector<Gap> gaps_in(const Report& report) {
  std::vector<Gap> gaps;
  for (const CheckResult& result : report.results) {
    if (is_gap(result)) gaps.push_back({&result});
  }
  for (const std::string& pattern : report.audit.selection.only) {
    if (const CheckResult* result = without_evidence(report, pattern))
      gaps.push_back({result, pattern});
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
           return finding.accepted || !finding.fails(*result.check);
         });
}

bool no_longer_fails(const Report& report, const CheckResult& result) {
  return matches_any(report.audit.accepted, result.check->id) && !is_skipped(result) &&
         result.outcome.status != Status::fail;
}

std::vector<std::string> stale_acceptances(const Report& report) {
  std::vector<std::string> stale;
  for (const std::string& glob : report.audit.accepted) {
    bool was_tested = could_have_found(report, glob);
    bool may_occur = false;
    for (const CheckResult& result : report.results) {
      if (!matches_any({glob}, result.check->id)) continue;
      was_tested |= !is_skipped(result);
      may_occur |= result.outcome.status == Status::fail || is_gap(result);
    }
    for (const Finding& finding : report.findings)
      may_occur |= matches_any({glob}, finding.fault.id());
    if (was_tested && !may_occur) stale.push_back(glob);
  }
  return stale;
}

}  // namespace wilt
