// The views of `wilt inspect`.
#pragma once

#include "wilt/audit/verdict.h"
#include "wilt/inspect/inspect.h"

namespace wilt {

// A flagged filter outranks a file that could not be read.
Verdict verdict_of(const Inspection& inspection);

std::string to_text(const Inspection& inspection, bool colour);
std::string to_html(const Inspection& inspection);
std::string to_json(const Inspection& inspection);

// A sentence or two.
std::string conclusion(const Inspection& inspection);

// Why it is incomplete, a line for each cause.
std::vector<std::string> gaps_in(const Inspection& inspection);

}  // namespace wilt
