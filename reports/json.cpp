// The report for programs.
#include <nlohmann/json.hpp>

#include "wilt/reports/reports.h"

namespace wilt {
namespace {

using Json = nlohmann::ordered_json;

Json json_of(const Report& report, const CheckResult& result) {
  const Outcome& outcome = result.outcome;
  Json check = {{"id", result.check->id},
                {"status", name_of(outcome.status)},
                {"summary", outcome.summary},
                {"seconds", result.seconds}};
  if (outcome.status == Status::skipped) check["reason"] = name_of(outcome.reason);
  if (outcome.rate)
    check.update({{"measured", outcome.rate->measured}, {"promised", outcome.rate->promised}});
  const bool named = matches_any(report.audit.accepted, result.check->id);
  const bool failed = outcome.status == Status::fail;
  if (failed ? is_accepted(report, result) : named) check["accepted"] = true;
  if (no_longer_fails(report, result)) check["no_longer_occurs"] = true;
  if (!result.replay.empty()) {
    check.update(
        {{"case", failed ? shortened(outcome.failures.front().example) : ""},
         {"cause", failed ? findings_of(report, result).front()->cause : result.check->cause},
         {"replay", result.replay}});
  }
  return check;
}

Json json_of(const Finding& finding) {
  Json json = {{"id", finding.fault.id()},
               {"checks", Json::array()},
               {"summary", finding.failure.summary},
               {"cause", finding.cause},
               {"case", shortened(finding.failure.example)},
               {"replay", finding.replay}};
  for (const Check* check : finding.checks) json["checks"].push_back(check->id);
  if (!finding.case_file.empty()) json["case_file"] = finding.case_file;
  if (finding.accepted) json["accepted"] = true;
  return json;
}

}  // namespace

std::string to_json(const Report& report) {
  Json json = {{"verdict", name_of(verdict_of(report))},
               {"summary", conclusion(report)},
               {"target", report.audit.target},
               {"options", report.audit.options},
               {"against", report.audit.against},
               {"threat", name_of(report.audit.selection.threat)},
               {"deep", report.audit.selection.deep},
               {"run_seed", report.audit.run_seed},
               {"seconds", report.seconds},
               {"findings", Json::array()},
               {"checks", Json::array()}};
  for (const Finding& finding : report.findings) json["findings"].push_back(json_of(finding));
  for (const CheckResult& result : report.results)
    json["checks"].push_back(json_of(report, result));
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace wilt
