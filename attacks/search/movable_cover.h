// Saturating blocks by construction. Where the hash can be inverted, a key can be moved to any
// block with its bits intact, so one hard search for a tight cover serves every block.
#pragma once

#include <optional>

#include "wilt/attacks/search/attacker.h"

namespace wilt {

// Few keys that would set every bit of a block, if they all lay in the same one. Nothing if the
// target cannot move keys. The attacker must have a locator that sees blocks.
std::optional<KeyList> find_movable_cover(Attacker& attacker);

// The keys, moved to `block`; or nothing unless the locator confirms where each has landed.
std::optional<KeyList> move_to_block(Attacker& attacker, Keys keys, uint64_t block);

}  // namespace wilt
