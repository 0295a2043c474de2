// Measuring an attack. It is prepared on the attacker's copies, and its keys are then put to
// separate live filters: with the attacker's seed, and, as the control, with a secret one.
#pragma once

#include "wilt/attacks/attacks.h"
#include "wilt/checking/statistics/sequential.h"

namespace wilt {

// The filters that an attack is measured on. Each has fresh ordinary keys.
class LiveFilters {
 public:
  LiveFilters(Target& target, const Goal& goal, Random& random);

  // The chosen keys, then ordinary ones up to the capacity, of which none is among the queries.
  KeyList contents(Keys chosen, Keys queries = {});

  // Puts the queries to a new filter, or, if there are none, `fresh` fresh keys.
  HitCount ask(Keys chosen, const Seed& seed, Keys queries, uint64_t fresh);

  // The rate that the filter keeps on ordinary keys: its promise, unless it is seen to do worse.
  double baseline();

 private:
  KeyList with_users_keys(Keys chosen, Keys queries) const;
  SampleFilter build(Keys chosen, const Seed& seed, Keys queries);

  Target& target_;
  const Goal& goal_;
  Random& random_;
  KeyStream ordinary_;
};

// Whether one sample shows the rate to be past `baseline` by the rate test's margin.
bool hurts(HitCount sample, double baseline);

struct Damage {
  Plan plan;
  std::optional<Layout> layout;
  double seconds = 0;  // of processor time, to choose the keys
  double baseline = 0;
  HitCount honest{}, attacked{}, control{};
  Figures figures;
};

// For `wilt attack`. `seed` is the one that the attacker knows. Throws Skip if the attack cannot
// work.
Damage measure_attack(const Attack& attack, Target& target, const Goal& goal, const Seed& seed,
                      Random& random);

// For the audit: it fails if the control is hurt. The attack must outlive it.
Check check_of(const Attack& attack);

}  // namespace wilt
