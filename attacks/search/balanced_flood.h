// Flooding a block of a balanced design, in which a key has several blocks to choose from.
//
// wilt_locate shows a key's last choice: the block that must take it if all the earlier ones pass
// it on. Few keys get that far, and answers show which. Once the block is nearly full, a key whose
// lookup ends there answers yes, and the others mostly answer no.
#pragma once

#include "wilt/attacks/search/attacker.h"

namespace wilt {

struct LastChoiceKeys {
  KeyList flood;    // fill the block
  KeyList queries;  // other keys whose lookups tend to end there
};

// `least_keys` could fill the block if none wasted a probe.
LastChoiceKeys flood_last_choice(Attacker& attacker, uint64_t block, uint64_t least_keys);

}  // namespace wilt
