#include <nlohmann/json.hpp>

#include "wilt/reports/reports.h"

namespace wilt {

std::string to_json(const Report& report) {
  using Json = nlohmann::ordered_json;
  Json checks = Json::array();
  for (const CheckResult& result : report.results) {
    Json check = {{"id", result.check->id},
                  {"status", name_of(result.outcome.status)},
                  {"summary", result.outcome.summary},
                  {"seconds", result.seconds}};
    if (result.accepted) check["accepted"] = true;
    if (result.is_stale()) check["no_longer_occurs"] = true;
    if (result.is_finding()) {
      check.update(
          {{"case", result.example()}, {"cause", result.cause()}, {"replay", result.replay}});
    }
    checks.push_back(check);
  }
  const Json json = {
      {"verdict", report.has_failed() || !report.incomplete.empty() ? "fail" : "pass"},
      {"summary", report.verdict()},
      {"target", report.audit.target},
      {"threat", name_of(report.audit.selection.threat)},
      {"deep", report.audit.selection.deep},
      {"run_seed", report.audit.run_seed},
      {"seconds", report.seconds},
      {"checks", checks}};
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace wilt
