// Whether a filter of slots takes its least load, of ordinary keys and of keys with structure.
#pragma once

#include "wilt/checking/check.h"

namespace wilt {

Outcome judge_least_load(Context& context);

}  // namespace wilt
