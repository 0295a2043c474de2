// From the failures of checks to findings: one for each fault.
#pragma once

#include <string>
#include <vector>

#include "wilt/checking/check.h"

namespace wilt {

struct CheckResult {
  const Check* check = nullptr;
  Outcome outcome;
  double seconds = 0;
  std::string replay;  // if it failed, or is exposed
};

struct Finding {
  Fault fault;
  Failure failure;                   // the one that needs least
  std::vector<const Check*> checks;  // that the fault fails; the first gave that failure
  std::string cause;
  bool accepted = false;
  std::string replay;
  std::string case_file, case_file_error;  // for a case that is too long to show

  bool fails(const Check& check) const;
};

// Worst first. `accepted` has globs. One that matches a check accepts each fault that the check
// shows by itself, but not a more general one, which merely fails that check too.
std::vector<Finding> group_into_findings(const std::vector<CheckResult>& results,
                                         const std::vector<std::string>& accepted);

// The start and the end of a case, if it is too long to show whole.
std::string shortened(const std::string& example);

}  // namespace wilt
