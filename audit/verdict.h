// The one verdict, which the exit status and every report show.
#pragma once

#include "wilt/audit/audit.h"

namespace wilt {

// The values are the exit status.
enum class Verdict { pass = 0, fail = 1, incomplete = 2 };

Verdict verdict_of(const Report& report);

// Something that applies to the filter, and was not judged.
struct Gap {
  const CheckResult* result;  // that was skipped, or cut short after a failure
  std::string pattern;        // if none of the checks that this --only pattern selects applies
};
std::vector<Gap> gaps_in(const Report& report);

// Whether the check failed, and all its findings are accepted.
bool is_accepted(const Report& report, const CheckResult& result);

// Whether --accept names the check, and it was judged and did not fail.
bool no_longer_fails(const Report& report, const CheckResult& result);

// The --accept patterns that this audit could have matched, and did not.
std::vector<std::string> stale_acceptances(const Report& report);

}  // namespace wilt
