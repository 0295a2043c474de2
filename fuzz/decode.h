// Turns a fuzzer's bytes into a script of bounded work.
#pragma once

#include "wilt/fuzz/input.h"
#include "wilt/properties/model/script.h"

namespace wilt {

Script decode_script(Input input);

}  // namespace wilt
