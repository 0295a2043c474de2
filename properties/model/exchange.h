// Saved filters that go both ways between two versions, builds or ports of one filter.
#pragma once

#include "wilt/checking/check.h"

namespace wilt {

Outcome exchange_saved_filters(Context& context);

}  // namespace wilt
