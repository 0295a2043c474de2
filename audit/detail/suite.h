// What audit/gtest.h needs of the audit. It names no test framework, so that wilt links none.
#pragma once

#include "wilt/audit/detail/selection.h"
#include "wilt/targets/plugin.h"

namespace wilt::detail {

struct Suite {
  std::string name;
  decltype(&wilt_resolve) resolve;
  Selection selection;
};

struct TestResult {
  enum { pass, skipped, fail } verdict;
  std::string label, summary, details;
};

std::vector<std::string> check_ids(const Suite& suite);

// In a process that was started to run one of the suite's checks, runs it and never returns.
void serve_if_requested(const Suite& suite);

// `replay` is the command that runs this one test again.
TestResult run_test(const Suite& suite, const std::string& check_id, uint64_t run_seed,
                    const std::vector<std::string>& replay);

}  // namespace wilt::detail
