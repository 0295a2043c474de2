// Pollution from answers alone.
#pragma once

#include "wilt/attacks/search/attacker.h"

namespace wilt {

// At most the budget's worth of keys. Throws Skip if the filter seeds itself.
KeyList pollute_by_answers(Attacker& attacker);

}  // namespace wilt
