// Views of an audit's result. Each escapes the text that came from the target or the user.
#pragma once

#include <string>

#include "wilt/audit/verdict.h"

namespace wilt {

std::string to_text(const Report& report, bool colour);
std::string to_json(const Report& report);
std::string to_junit(const Report& report);
std::string to_html(const Report& report);

// "[12/53] 20 s, about 40 s left: rate.low, near.bits".
std::string to_text(const Progress& progress);

// The words that the views share.
const char* name_of(Verdict verdict);
const char* name_of(Reason reason);
const char* label_of(const Report& report, const CheckResult& result);  // a status, or "accepted"
std::string heading(const Audit& audit);       // the threat and the run seed
std::string conclusion(const Report& report);  // a sentence or two, fair to the target
std::string tally(const Report& report);       // "40 passed, 1 failed, 9 skipped"
std::string describe(const Gap& gap);          // and what to change

// A finding's needs, case, cause, checks and replay command: as pairs, and as indented lines.
std::vector<std::pair<const char*, std::string>> fields_of(const Finding& finding);
std::string details(const Finding& finding);

// Those that the check is part of.
std::vector<const Finding*> findings_of(const Report& report, const CheckResult& result);

}  // namespace wilt
