// The views of `wilt demo`. Its screen is printed in parts, as they are measured.
#pragma once

#include <string>

#include "wilt/attacks/demo.h"

namespace wilt {

std::string demo_opening(const Demo& demo);
std::string demo_step(const Demo& demo, DemoStep step, bool colour);
std::string demo_closing(const Demo& demo, bool colour);

std::string to_html(const Demo& demo);
std::string to_json(const Demo& demo);

}  // namespace wilt
