// An audit: the selected checks on one target, and the one result that every report is a view of.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "wilt/audit/checks.h"

namespace wilt {

struct Audit {
  std::string target;
  Selection selection;
  uint64_t run_seed = 0;
  std::optional<Setting> setting;
  std::string keys_path;
  std::vector<std::string> accepted;  // globs of findings that do not fail the audit
  uint64_t jobs = 0;                  // 0: by the number of cores
  uint64_t repeat = 1;
  std::optional<double> time_limit;  // seconds for each check
  std::string program = "wilt";      // as replay commands should call it
};

struct CheckResult {
  const Check* check = nullptr;
  Outcome outcome;
  double seconds = 0;
  std::string replay;     // of a finding
  bool accepted = false;  // whether or not it failed

  const std::string& cause() const { return check->cause; }
  std::string example() const { return failed() ? outcome.failures[0].example : ""; }
  bool failed() const { return outcome.status == Status::fail; }
  bool is_finding() const { return failed() || outcome.status == Status::exposed; }
  bool is_stale() const { return accepted && !failed() && outcome.status != Status::skipped; }
};

struct Report {
  Audit audit;
  std::vector<CheckResult> results;
  double seconds = 0;
  std::string incomplete;  // why the audit proves nothing, if it does not

  bool has_failed() const;
  size_t count(Status status) const;
  std::string verdict() const;  // a sentence or two, fair to the target
  std::string tally() const;    // "40 passed, 1 failed, 9 skipped"
};

// Called, from one thread at a time, as checks start and end.
using Progress =
    std::function<void(size_t done, size_t total, const std::vector<std::string>& running)>;

// This program, started again, must call serve_check. Throws Error if the audit cannot run.
Report run_audit(const Audit& audit, const Progress& progress = nullptr);

}  // namespace wilt
