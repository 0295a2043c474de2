// Turns a fuzzer's bytes into a script of bounded work.
#pragma once

#include "wilt/fuzz/input.h"
#include "wilt/properties/model/script.h"

namespace wilt {

// An input that starts with this may also count and rebuild. Every code of the others is taken.
inline constexpr std::string_view kFurtherSteps = "\xf7\x1bwilt+2";

Script decode_script(Input input);

}  // namespace wilt
