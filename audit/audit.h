// An audit: the selected checks on one target, and the one result that every report is a view of.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "wilt/audit/checks.h"
#include "wilt/audit/findings.h"
#include "wilt/targets/options.h"

namespace wilt {

struct Audit {
  std::string target;
  TargetOptions options;
  std::string against;  // another version of it, if there is one
  Selection selection;
  uint64_t run_seed = 0;
  std::optional<Setting> setting;
  std::string keys_path;
  std::vector<std::string> accepted;  // globs of findings and of checks
  uint64_t jobs = 0;                  // 0: by the cores and the memory
  uint64_t repeat = 1;
  std::optional<double> time_limit;         // seconds for each check
  std::string cases_folder = "wilt-cases";  // for cases that are too long to show
  std::string program = "wilt";             // as replay commands should call it
};

struct Report {
  Audit audit;
  Traits traits;
  std::vector<CheckResult> results;
  std::vector<Finding> findings;  // worst first
  double seconds = 0;
};

struct Progress {
  size_t done = 0, total = 0;
  std::vector<std::string> running;
  double seconds = 0;
  std::optional<double> seconds_left;  // a rough estimate, once there is one
};

// This program, started again, must call serve_check. `show` is called a few times a second. Throws
// Error if the audit cannot run.
Report run_audit(const Audit& audit, const std::function<void(const Progress&)>& show = nullptr);

}  // namespace wilt
