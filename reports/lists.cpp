#include "wilt/reports/lists.h"

#include <fmt/format.h>

#include "wilt/audit/checks.h"
#include "wilt/targets/builtin/core_target.h"
#include "wilt/targets/libraries/libraries.h"
#include "wilt/targets/zoo/zoo.h"

namespace wilt {
namespace {

constexpr char kUsersTargets[] =
    "\nYour own\n"
    "  PATH.so         a plugin\n"
    "  pipe:COMMAND    a program that speaks the pipe protocol\n";

std::string list_core() {
  return fmt::format(
      "wilt's own filters\n"
      "  wilt            blocked:siphash\n"
      "  DESIGN[:HASH]   {}\n"
      "                  with {}\n",
      fmt::join(core_target_names(), ", "), fmt::join(core_hash_names(), ", "));
}

std::string list_libraries() {
  std::string text = "\nReal libraries\n";
  for (const Library& library : libraries()) {
    text += fmt::format("  {:<15} {}\n", library.name,
                        is_installed(library) ? library.summary : "missing: " + library.how_to_get);
    if (!library.options.empty()) text += fmt::format("  {:<15} --set {}\n", "", library.options);
  }
  return text;
}

std::string list_zoo() {
  std::string sound = "\nSound filters, to set beside the bugs\n";
  std::string bugs =
      "\nPlanted bugs: the fault, the check that catches it, and the report that it re-creates\n";
  for (const Specimen& specimen : zoo()) {
    std::string row = fmt::format("  zoo:{:<20} {}", specimen.name, specimen.summary);
    if (specimen.check.empty()) {
      sound += row + '\n';
      continue;
    }
    row += "; " + specimen.check;
    if (specimen.reach == Specimen::deep) row += " [needs --deep]";
    if (!specimen.arguments.empty()) row += " [needs " + specimen.arguments + ']';
    if (specimen.reach == Specimen::fuzzer) row += " [fuzzer]";
    if (!specimen.report.empty()) row += "; " + specimen.report;
    bugs += row + '\n';
  }
  return sound + bugs;
}

// What selects a check that an audit without an adversary leaves out.
std::string selected_by(const Check& check) {
  if (check.deep) return " [--deep]";
  return check.threat == Threat::none ? "" : fmt::format(" [{}]", name_of(check.threat));
}

}  // namespace

std::string targets_text() { return list_core() + list_libraries() + kUsersTargets + list_zoo(); }

std::string checks_text() {
  std::string text;
  for (const Check& check : all_checks()) {
    text += fmt::format("{:<20} {}{}\n", check.id, check.claim, selected_by(check));
  }
  return text;
}

}  // namespace wilt
