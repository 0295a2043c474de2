// wilt targets and wilt checks
#include "wilt/reports/lists.h"

#include <memory>

#include <fmt/format.h>

#include "wilt/base/files.h"
#include "wilt/cli/command.h"

namespace wilt {
namespace {

Command list_command(const char* name, const char* summary, std::string (*text)(),
                     std::string (*json)()) {
  const auto path = std::make_shared<std::string>();
  return {name,
          summary,
          fmt::format("  wilt {0}\n  wilt {0} --json {0}.json", name),
          {json_option(*path)},
          [=] {
            if (*path != "-") write_stream(stdout, text());
            if (!path->empty()) write_file(*path, json());
            return 0;
          }};
}

}  // namespace

Command targets_command() {
  return list_command("targets", "List the filters that can be tested", targets_text, targets_json);
}

Command checks_command() {
  return list_command("checks", "List the checks of an audit", checks_text, checks_json);
}

}  // namespace wilt
