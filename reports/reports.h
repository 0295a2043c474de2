// Views of an audit's result. Each escapes the text that came from the target or the user.
#pragma once

#include <string>

#include "wilt/audit/audit.h"

namespace wilt {

std::string to_text(const Report& report, bool colour);
std::string to_json(const Report& report);
std::string to_junit(const Report& report);
std::string to_html(const Report& report);

// A finding's smallest case, likely cause and replay command, as indented lines.
std::string details(const CheckResult& result);

// "fail", "accepted" and so on.
const char* label_of(const CheckResult& result);

// The target, the threat and the run seed.
std::string heading(const Audit& audit);

}  // namespace wilt
