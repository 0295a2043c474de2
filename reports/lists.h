// The views of `wilt targets` and `wilt checks`.
#pragma once

#include <string>

namespace wilt {

std::string targets_text();
std::string targets_json();

std::string checks_text();
std::string checks_json();

}  // namespace wilt
