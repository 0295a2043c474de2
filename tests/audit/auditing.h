// Runs `wilt audit` and reads its JSON.
#pragma once

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "wilt/tests/shell.h"

namespace wilt {

class AuditTest : public ShellTest {
 protected:
  struct Audited : Result {
    nlohmann::json json;

    const nlohmann::json& check(const std::string& id) const {
      for (const auto& check : json.at("checks")) {
        if (check["id"] == id) return check;
      }
      throw std::out_of_range(id);
    }
  };

  Audited with_json(const std::string& command) {
    const Result result = run(command + " --json audit.json");
    return {result, nlohmann::json::parse(read("audit.json"))};
  }

  Audited audit(const std::string& arguments) {
    return with_json("wilt audit --run-seed 1 " + arguments);
  }

  static std::string plugin(const std::string& name) {
    return shell_command({own_path().parent_path() / name});
  }

  // The start of a command that audits tests/audit/unruly.c.
  static std::string unruly(const std::string& misdeed, const std::string& name = "unruly.so") {
    return "UNRULY=" + misdeed + " wilt audit --threat none --run-seed 1 " + plugin(name);
  }
};

}  // namespace wilt
