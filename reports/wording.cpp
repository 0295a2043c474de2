// The words that every view of an audit shares.
#include <algorithm>
#include <utility>

#include "wilt/base/text.h"
#include "wilt/reports/reports.h"

namespace wilt {
namespace {

bool any_with(const Report& report, bool adversary, Status status) {
  return std::any_of(report.results.begin(), report.results.end(), [=](const CheckResult& result) {
    return (result.check->threat != Threat::none) == adversary && result.outcome.status == status;
  });
}

std::string what_holds(const Report& report) {
  std::string sentence = report.audit.selection.is_whole()
                             ? "The filter holds on ordinary keys"
                             : "The selected checks hold on ordinary keys";
  for (const CheckResult& result : report.results) {
    if (report.traits.has(Operation::rate) && result.check->essential && result.outcome.rate) {
      return fmt::format("{}, at its own promise of {}.", sentence,
                         percent(result.outcome.rate->promised));
    }
  }
  return sentence + '.';
}

std::string what_fails(const Report& report) {
  size_t open = 0;
  bool needs_adversary = true;
  for (const Finding& finding : report.findings) {
    open += finding.accepted ? 0 : 1;
    needs_adversary &= finding.accepted || finding.checks.front()->threat != Threat::none;
  }
  return counted(open, "finding") +
         (needs_adversary
              ? ". An adversary can hurt the filter, which matters if one can choose your keys."
              : ". The filter breaks a promise with no adversary.");
}

}  // namespace

const char* name_of(Verdict verdict) {
  constexpr const char* kNames[] = {"pass", "fail", "incomplete"};
  return kNames[static_cast<int>(verdict)];
}

const char* name_of(Reason reason) {
  constexpr const char* kNames[] = {"not-applicable", "refused", "refused",
                                    "power",          "time",    "memory"};
  return kNames[static_cast<int>(reason)];
}

const char* label_of(const Report& report, const CheckResult& result) {
  return is_accepted(report, result) ? "accepted" : name_of(result.outcome.status);
}

std::string heading(const Audit& audit) {
  const Selection& selection = audit.selection;
  return fmt::format(
      "threat {}{}{}, run seed {}", name_of(selection.threat), selection.deep ? ", deep" : "",
      selection.shards > 1 ? fmt::format(", shard {}/{}", selection.shard, selection.shards) : "",
      audit.run_seed);
}

std::string conclusion(const Report& report) {
  const Verdict verdict = verdict_of(report);
  if (verdict == Verdict::fail) return what_fails(report);
  if (verdict == Verdict::incomplete)
    return "No verdict: " + describe(gaps_in(report).front()) + '.';
  if (!report.findings.empty()) {
    return fmt::format("Nothing new was found, beside {}.",
                       counted(report.findings.size(), "accepted finding"));
  }
  std::vector<std::string> sentences;
  if (any_with(report, false, Status::pass)) sentences.push_back(what_holds(report));
  if (any_with(report, true, Status::exposed)) {
    sentences.emplace_back("Chosen keys do it no harm while its secrets are kept.");
  } else if (any_with(report, true, Status::pass)) {
    sentences.emplace_back("No attack that could be tried hurt it.");
  }
  if (std::any_of(report.results.begin(), report.results.end(),
                  [](const CheckResult& result) { return result.outcome.trusted; })) {
    sentences.emplace_back("That its seed is secret is taken on trust.");
  }
  if (sentences.empty()) return "None of this shard's checks applies.";
  return fmt::to_string(fmt::join(sentences, " "));
}

std::string tally(const Report& report) {
  const auto count = [&](Status status) {
    return std::count_if(
        report.results.begin(), report.results.end(),
        [=](const CheckResult& result) { return result.outcome.status == status; });
  };
  std::string text = fmt::format("{} passed, {} failed", count(Status::pass), count(Status::fail));
  for (const Status status : {Status::exposed, Status::skipped}) {
    if (count(status) > 0) text += fmt::format(", {} {}", count(status), name_of(status));
  }
  return text;
}

std::string describe(const Gap& gap) {
  const Outcome& outcome = gap.result->outcome;
  const std::string& id = gap.result->check->id;
  std::string skip = outcome.status == Status::skipped
                         ? fmt::format("{} was skipped ({})", id, outcome.summary)
                         : id + " failed, and did not finish";
  if (!gap.pattern.empty()) {
    return fmt::format("no check of --only '{}' applies, as {}; choose others", gap.pattern, skip);
  }
  if (outcome.reason == Reason::time) return skip + "; raise or drop --time-limit, if you gave one";
  if (outcome.reason == Reason::memory) return skip + "; allow more memory, or lower --jobs";
  return skip;
}

std::vector<std::pair<const char*, std::string>> fields_of(const Finding& finding) {
  std::vector<std::string> ids;
  ids.reserve(finding.checks.size());
  for (const Check* check : finding.checks) ids.push_back(check->id);
  std::vector<std::pair<const char*, std::string>> fields = {
      {"needs", describe(finding.fault.conditions)},
      {"case", shortened(finding.failure.example)},
      {"file", finding.case_file + finding.case_file_error},
      {"cause", finding.cause},
      {"checks", fmt::to_string(fmt::join(ids, ", "))},
      {"replay", finding.replay}};
  std::erase_if(fields, [](const auto& field) { return field.second.empty(); });
  return fields;
}

std::string details(const Finding& finding) {
  std::string text;
  for (auto [name, value] : fields_of(finding)) {
    for (const std::string& line : lines_of(value)) {
      text += fmt::format("    {:<8}{}\n", std::exchange(name, ""), printable(line));
    }
  }
  return text;
}

std::vector<const Finding*> findings_of(const Report& report, const CheckResult& result) {
  std::vector<const Finding*> found;
  for (const Finding& finding : report.findings) {
    if (finding.fails(*result.check)) found.push_back(&finding);
  }
  return found;
}

}  // namespace wilt
