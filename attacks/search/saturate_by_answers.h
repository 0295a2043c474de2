// Saturating blocks with few keys, from answers alone.
#pragma once

#include "wilt/attacks/search/attacker.h"

namespace wilt {

// Up to the budget, or none if no blocks show. It takes some thousands of lookups for each key, and
// `rounds`, from 50 to 500, trades more of them for fewer keys to a block. No copy is overfilled,
// so it works on a build-once filter too.
KeyList saturate_by_answers(Attacker& attacker, uint64_t rounds);

}  // namespace wilt
