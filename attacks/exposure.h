// What an attack means to whoever runs the filter: the reads that it wastes, and what is left of it
// with a keyed tag.
#pragma once

#include "wilt/attacks/harness.h"

namespace wilt {

struct WastedReads {
  uint64_t hostile_keys = 0;  // among those stored
  double per_thousand = 0;    // lookups of absent keys
};

// With none, 1%, 10% and all of the stored keys hostile, as far as the plan has so many. Empty
// unless the target counts its reads, and the attack is on the whole filter's rate.
std::vector<WastedReads> measure_wasted_reads(Target& target, const Goal& goal,
                                              const Damage& damage, const Seed& seed,
                                              Random& random);

// The same attack on a filter whose every key is first tagged with its SipHash under a secret.
HitCount measure_with_keyed_tag(const Attack& attack, Target& target, const Goal& goal,
                                const Damage& damage, Random& random);

}  // namespace wilt
