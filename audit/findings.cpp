#include "wilt/audit/findings.h"

#include <algorithm>
#include <tuple>

#include "wilt/audit/checks.h"
#include "wilt/base/text.h"

namespace wilt {
namespace {

struct Sighting {
  const Check* check;
  Failure failure;

  // Simplest first. Among equals, the check that was written for that very fault.
  auto order() const {
    const bool on_target = check->finds == Fault{failure.symptom, failure.conditions};
    const bool by_luck_of_size = failure.circumstances.contains(Condition::tight_capacity) &&
                                 !failure.conditions.contains(Condition::tight_capacity);
    return std::tuple(failure.basis, failure.conditions.size(), by_luck_of_size, failure.symptom,
                      failure.cause.empty(), !on_target, check->essential);
  }
};

// A failure that was not reduced is taken to need what its check is about.
std::vector<Sighting> sightings_in(const std::vector<CheckResult>& results) {
  std::vector<Sighting> sightings;
  for (const CheckResult& result : results) {
    for (Failure failure : result.outcome.failures) {
      if (failure.basis == Basis::assumed) {
        failure.conditions = failure.conditions | result.check->finds.conditions;
      }
      failure.circumstances = failure.circumstances | failure.conditions;
      sightings.push_back({result.check, std::move(failure)});
    }
  }
  std::stable_sort(sightings.begin(), sightings.end(),
                   [](const Sighting& a, const Sighting& b) { return a.order() < b.order(); });
  return sightings;
}

bool is_wrong_count(const Failure& failure) {
  return failure.symptom == Symptom::bad_result && failure.conditions.contains(Condition::count);
}

// An operation that leaves too many bits set spoils a count that is estimated from them.
// Two faults spoil rates too: batches with wrong answers, since rates are measured by batches; and
// a hash that crowds similar keys until the table jams.
bool accounts_for(const Fault& fault, const Failure& failure) {
  if (fault.explains(failure.symptom, failure.circumstances)) return true;
  if (is_wrong_count(failure) && fault.symptom == Symptom::rate) {
    return !fault.conditions.empty() && includes(failure.conditions, fault.conditions);
  }
  if (failure.symptom != Symptom::rate) return false;
  return fault == Fault{Symptom::wrong_answer, {Condition::batch}} ||
         (fault == Fault{Symptom::refusal, {Condition::structured_keys}} &&
          failure.conditions.contains(Condition::structured_keys));
}

// A check's cause is supported if the fault needs all that the cause speaks of, and looks alike.
bool supports(const Finding& finding, const Check& check) {
  const Fault& fault = finding.fault;
  const Fault& described = check.finds;
  if (described.conditions.empty()) return described == fault && described != Fault();
  if (described.explains(fault.symptom, fault.conditions)) return true;
  const bool both_break_calls = breaks_a_call(fault.symptom) && breaks_a_call(described.symptom);
  return both_break_calls && described.conditions == fault.conditions && finding.fails(check);
}

// What can be said from the symptom and the setting alone.
std::string general_cause(const Fault& fault) {
  const bool at_an_edge =
      fault.conditions.contains(Condition::tiny_capacity) || is_absurd(fault.conditions);
  if (at_an_edge && breaks_a_call(fault.symptom)) return check_with_id("settings.edge").cause;
  switch (fault.symptom) {
    case Symptom::crash:
      return "The call itself goes wrong on this case: replay it with a debug build. Any key in it "
             "may be unaligned, and end where readable memory does";
    case Symptom::hang:
      return "A loop never ends, or a lock is never released, on this case";
    case Symptom::memory:
      return "The call takes memory out of all proportion to this case";
    case Symptom::refusal:
      return "The filter gives up on a case that it must take";
    case Symptom::bad_result:
      return "The result is outside the contract, as the summary says";
    case Symptom::rate:
      return "The filter is too small for its promise at this setting";
    default:
      return "The filter forgets a key, or looks for it elsewhere, when these conditions meet";
  }
}

// The most specific that is supported. Operations come before kinds of key in Condition, and so
// win a tie.
std::string cause_of(const Finding& finding) {
  if (!finding.failure.cause.empty()) return finding.failure.cause;
  const auto specificity = [&](const Check& check) {
    const Conditions& conditions = check.finds.conditions;
    const int first = conditions.empty() ? 0 : static_cast<int>(*conditions.begin());
    return std::tuple(conditions.size(), -first, &check == finding.checks.front());
  };
  const Check* best = nullptr;
  for (const Check& check : all_checks()) {
    if (!supports(finding, check)) continue;
    if (best == nullptr || specificity(check) > specificity(*best)) best = &check;
  }
  return best == nullptr ? general_cause(finding.fault) : best->cause;
}

// Lost keys and memory faults, then rates, then what takes an adversary, then absurd settings.
auto severity(const Finding& finding) {
  return std::pair(is_absurd(finding.fault.conditions), finding.fault.symptom);
}

}  // namespace

bool Finding::fails(const Check& check) const {
  return std::find(checks.begin(), checks.end(), &check) != checks.end();
}

std::vector<Finding> group_into_findings(const std::vector<CheckResult>& results,
                                         const std::vector<std::string>& accepted) {
  std::vector<Finding> findings;
  std::vector<Sighting> sightings = sightings_in(results);
  // Rates come later, since wrong answers may account for them, and counts last.
  const auto turn = [](const Failure& failure) {
    return is_wrong_count(failure) ? 2 : breaks_a_call(failure.symptom) ? 0 : 1;
  };
  std::stable_sort(sightings.begin(), sightings.end(), [&](const Sighting& a, const Sighting& b) {
    return turn(a.failure) < turn(b.failure);
  });
  for (const auto& [check, failure] : sightings) {
    auto finding = findings.begin();
    while (finding != findings.end() && !accounts_for(finding->fault, failure)) ++finding;
    if (finding == findings.end()) {
      finding = findings.insert(finding, {{failure.symptom, failure.conditions}, failure});
    }
    if (!finding->fails(*check)) finding->checks.push_back(check);
    finding->accepted |=
        matches_any(accepted, check->id) && failure.conditions == finding->fault.conditions;
  }
  for (Finding& finding : findings) {
    finding.cause = cause_of(finding);
    finding.accepted |= matches_any(accepted, finding.fault.id());
  }
  std::stable_sort(findings.begin(), findings.end(),
                   [](const Finding& a, const Finding& b) { return severity(a) < severity(b); });
  return findings;
}

std::string shortened(const std::string& example) {
  constexpr size_t kMostLines = 40, kLongestLine = 400, kLinesAtEachEnd = 7;
  std::vector<std::string> lines = lines_of(example);
  if (lines.size() > kMostLines) {
    const size_t left_out = lines.size() - 2 * kLinesAtEachEnd;
    lines.erase(lines.begin() + kLinesAtEachEnd + 1, lines.end() - kLinesAtEachEnd);
    lines[kLinesAtEachEnd] = fmt::format("  ... {} more lines", grouped(left_out));
  }
  for (std::string& line : lines) {
    if (line.size() > kLongestLine)
      line.replace(kLongestLine / 2, line.size() - kLongestLine, "...");
  }
  return fmt::to_string(fmt::join(lines, "\n"));
}

}  // namespace wilt
