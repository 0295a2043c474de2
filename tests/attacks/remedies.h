// Two things that might be hoped to stop chosen keys: a keyed tag, and balancing.
#pragma once

#include <memory>

#include "wilt/base/random.h"
#include "wilt/core/shape.h"
#include "wilt/targets/target.h"

namespace wilt {

// Gives `inner`, which must outlive it, each key with its tag under the seed.
std::unique_ptr<Target> behind_keyed_hash(Target& inner);

// The rate of a core design, sized for 1%, under a crude attacker who knows the seed and models the
// design. All keys go to a quarter of the blocks, at random: by both their choices in two-choice,
// and elsewhere by their first choice, with the one rank that no threshold refuses.
double rate_under_modelled_attack(Design design, uint64_t capacity, Random& random);

}  // namespace wilt
