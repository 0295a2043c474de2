// Where a filter's seed comes from.
#pragma once

#include "wilt/attacks/secrecy/false_positives.h"

namespace wilt {

// Small, so that the control can be judged over many instances.
inline constexpr Setting kAttackSetting{2000, kUsualRate};

enum class Seeding {
  unknown,         // there are too few false positives to tell
  given,           // it follows the seed that it is given
  fixed,           // all instances hash alike
  per_process,     // those of one process do, whatever their seeds
  per_instance,    // each draws a seed of its own
  fixed_sequence,  // each draws one, but every process draws the same ones in turn
};

// Within one process, `fixed` stands for `per_process` too, and `per_instance` for
// `fixed_sequence`.
Seeding find_seeding_in_process(const FalsePositiveSampler& sampler, Random& random);

// These restart the check in other processes, so call them before any other work.
SampleSize sample_size_for(Context& context);
FalsePositiveSampler sampler_for(Context& context);
Seeding find_seeding(Context& context, const FalsePositiveSampler& sampler);

// Whether two filters with one seed give the same answers, even in different processes.
bool follows_its_seed(Context& context);

// Whether two filters of one process hash alike when they are given the same seed.
inline bool copies_agree(Seeding seeding) {
  return seeding != Seeding::per_instance && seeding != Seeding::fixed_sequence;
}

// wilt's copies share a secret of their process with the live filter, as an attacker's would not,
// so such a secret cannot be tested. That leaves a gap, unless the filter promises WILT_KEYED.
void skip_if_per_process(const Context& context, Seeding seeding);

// The one fault behind seed.ignored, and behind each attack that works for want of a secret.
inline Fault fixed_seed_fault() { return {Symptom::weak_secret}; }

// A failure that is known to be of this fault.
Outcome failed(const Fault& fault, const std::string& summary, const std::string& example);

}  // namespace wilt
