// The screen of `wilt demo`, in the parts in which it is printed.
#pragma once

#include <string>

#include "wilt/attacks/demo.h"

namespace wilt {

std::string demo_opening(const Demo& demo);
std::string demo_step(const Demo& demo, DemoStep step, bool colour);
std::string demo_closing(const Demo& demo, bool colour);

std::string to_json(const Demo& demo);

}  // namespace wilt
