// Results as one self-contained page.
#pragma once

#include <string>
#include <vector>

#include "wilt/checking/check.h"

namespace wilt {

// The page for `wilt attack`: a headline, lines of findings, and the pictures.
std::string attack_page(const std::string& title, const std::vector<std::string>& lines,
                        const std::string& command, const Figures& figures);

}  // namespace wilt
