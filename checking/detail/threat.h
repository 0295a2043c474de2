// Who chooses the keys.
#pragma once

namespace wilt {

// In rising order: each adversary can do all that the one before can.
enum class Threat { none, chosen_keys, observer };

}  // namespace wilt
