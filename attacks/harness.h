// Measuring an attack. It is prepared on the attacker's copies, and its keys are then put to
// separate live filters: with the attacker's seed, and, as the control, with a secret one.
#pragma once

#include "wilt/attacks/attacks.h"
#include "wilt/checking/statistics/sequential.h"

namespace wilt {

// The damage with the seed known, where the live filter is not as the attacker took it to be.
struct Variation {
  std::string name;   // for programs
  std::string label;  // for people
  HitCount attacked;
  bool hurt = false;
};

struct Damage {
  Plan plan;
  std::optional<Layout> layout;
  double seconds = 0;  // of processor time, to choose the keys
  double baseline = 0;
  HitCount honest{}, attacked{}, control{};
  std::optional<HitCount> whole_filter;  // of a flood: the rate on fresh keys of any block
  std::vector<Variation> variations;     // those whose settings the target accepts
  std::vector<std::string> assumptions;  // what the attacker had to know, a sentence each
  Figures figures;
};

// For `wilt attack`. `seed` is the one that the attacker knows. Throws Skip if the attack cannot
// work.
Damage measure_attack(const Attack& attack, Target& target, const Goal& goal, const Seed& seed,
                      Random& random);

}  // namespace wilt
