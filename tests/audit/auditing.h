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

    std::string verdict() const { return json.at("verdict"); }
    std::string text(const char* field) const { return json.at("findings").at(0).at(field); }
    std::vector<std::string> findings() const {
      std::vector<std::string> ids;
      for (const auto& finding : json.at("findings")) ids.push_back(finding["id"]);
      return ids;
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
  static std::string unruly(const std::string& misdeed) {
    return "UNRULY=" + misdeed + " wilt audit --threat none --run-seed 1 " + plugin("unruly.so");
  }
};

}  // namespace wilt
