// wilt targets and wilt checks
#include <memory>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "wilt/audit/checks.h"
#include "wilt/base/files.h"
#include "wilt/cli/command.h"
#include "wilt/targets/builtin/core_target.h"
#include "wilt/targets/libraries/libraries.h"
#include "wilt/targets/zoo/zoo.h"

namespace wilt {
namespace {

using Json = nlohmann::ordered_json;

std::string list_core(Json& list) {
  list.push_back({{"name", "wilt"}, {"kind", "core"}, {"available", true}});
  for (const std::string& design : core_target_names())
    list.push_back({{"name", design}, {"kind", "core"}, {"available", true}});
  return fmt::format(
      "wilt's own filters\n  wilt            blocked:siphash\n  DESIGN[:HASH]   {}\n               "
      "   with {}\n",
      fmt::join(core_target_names(), ", "), fmt::join(core_hash_names(), ", "));
}

std::string list_libraries(Json& list) {
  std::string text = "\nReal libraries\n";
  for (const Library& library : libraries()) {
    const bool available = is_installed(library);
    list.push_back({{"name", library.name},
                    {"kind", "library"},
                    {"available", available},
                    {"summary", library.summary},
                    {"how_to_get", library.how_to_get}});
    text += fmt::format("  {:<15} {}\n", library.name,
                        available ? library.summary : "missing: " + library.how_to_get);
  }
  return text;
}

std::string list_zoo(Json& list) {
  std::string sound = "\nSound filters, to set beside the bugs\n";
  std::string bugs =
      "\nPlanted bugs: the fault, the check that catches it, and the report that it re-creates\n";
  for (const Specimen& specimen : zoo()) {
    const bool deep = specimen.reach == Specimen::deep, fuzzer = specimen.reach == Specimen::fuzzer;
    list.push_back({{"name", "zoo:" + specimen.name},
                    {"kind", specimen.check.empty() ? "sound" : "bug"},
                    {"available", true},
                    {"summary", specimen.summary},
                    {"check", specimen.check},
                    {"report", specimen.report},
                    {"deep", deep},
                    {"fuzzer", fuzzer}});
    const std::string row = fmt::format("  zoo:{:<20} {}", specimen.name, specimen.summary);
    if (specimen.check.empty()) {
      sound += row + '\n';
    } else {
      bugs += fmt::format("{}; {}{}{}\n", row, specimen.check,
                          deep     ? " [needs --deep]"
                          : fuzzer ? " [fuzzer]"
                                   : "",
                          specimen.report.empty() ? "" : "; " + specimen.report);
    }
  }
  return sound + bugs;
}

std::string list_targets(Json& list) {
  std::string text = list_core(list);
  text += list_libraries(list);
  text +=
      "\nYour own\n  PATH.so         a plugin\n  pipe:COMMAND    a program that speaks the pipe "
      "protocol\n";
  return text + list_zoo(list);
}

std::string list_checks(Json& list) {
  std::string text;
  for (const Check& check : all_checks()) {
    list.push_back({{"id", check.id},
                    {"claim", check.claim},
                    {"cause", check.cause},
                    {"threat", name_of(check.threat)},
                    {"deep", check.deep}});
    const std::string needs = check.deep ? " [--deep]"
                              : check.threat != Threat::none
                                  ? fmt::format(" [{}]", name_of(check.threat))
                                  : "";
    text += fmt::format("{:<20} {}{}\n", check.id, check.claim, needs);
  }
  return text;
}

Command listing(const std::string& name, const std::string& summary, std::string (*make)(Json&)) {
  const auto path = std::make_shared<std::string>();
  return {name,
          summary,
          fmt::format("  wilt {0}\n  wilt {0} --json {0}.json", name),
          {json_option(*path)},
          [=] {
            Json list = Json::array();
            const std::string text = make(list);
            if (*path != "-") fmt::print("{}", text);
            if (!path->empty()) write_file(*path, Json{{name, list}}.dump(2) + '\n');
            return 0;
          }};
}

}  // namespace

Command targets_command() {
  return listing("targets", "List the filters that can be tested", list_targets);
}
Command checks_command() { return listing("checks", "List the checks of an audit", list_checks); }

}  // namespace wilt
