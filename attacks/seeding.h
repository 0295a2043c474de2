// Where a filter's seed comes from, and the checks of whether it is a secret.
#pragma once

#include <vector>

#include "wilt/attacks/fingerprint.h"

namespace wilt {

// Small, so that the control can be judged over many instances.
inline constexpr Setting kAttackSetting{2000, 0.01};

enum class Seeding {
  unseen,  // there are too few false positives to tell
  given,   // it follows the seed that it is given
  own,     // each instance draws one
  fixed    // all instances are alike
};

// Instances that are alike may still share a secret of their process, which an attacker's copy
// would lack. To tell, this restarts the check, so call it first. It throws Skip if they do.
Seeding find_seeding(Context& context, const Fingerprinter& fingerprinter);

// Whether two filters with one seed give the same answers, in different processes.
bool follows_its_seed(Context& context);

std::vector<Check> seeding_checks();

}  // namespace wilt
