// Whether a filter that can refuse a key, or fail to build, does so at a few sizes only.
#pragma once

#include "wilt/checking/check.h"

namespace wilt {

Outcome search_for_failing_sizes(Context& context);

}  // namespace wilt
