// One attack on one target: prepared on the attacker's copies, and put to separate live filters.
// Both `wilt attack` and the audit go through this.
#pragma once

#include "wilt/attacks/attacks.h"

namespace wilt {

class Experiment {
 public:
  Experiment(const Attack& attack, Target& target, const Goal& goal, const Seed& known_seed,
             Random& random)
      : attack(attack), attacker(target, goal, known_seed, random), live(target, goal, random) {}

  const Attack& attack;
  Attacker attacker;
  LiveFilters live;
  Plan plan;

  // Each tries a new live filter. Unless the attack has a harm of its own, it is asked the plan's
  // queries, or if it has none, `fresh` fresh keys.
  HitCount with_known_seed(uint64_t fresh) {
    return attack.harm_to(live, plan, attacker.seed, fresh);
  }
  HitCount with_secret_seed(uint64_t fresh) {
    return attack.harm_to(live, plan, draw_seed(attacker.random), fresh);
  }
  HitCount without_attack(LiveFilters& filters, uint64_t fresh) const;

  // The chosen keys are dealt, in their order, to so many filters of this capacity. Nothing if the
  // target refuses it.
  std::optional<HitCount> at_another_size(uint64_t capacity, uint64_t filters, uint64_t fresh);

  // A test needs some share to set a harm against, even one that never comes by itself.
  double baseline() { return attack.harm != nullptr ? kUsualRate : live.baseline(); }
  uint64_t filters_to_measure() const;

  bool raises_whole_rate() const { return attack.harm == nullptr && plan.queries.empty(); }
  bool shows_in_the_bits() const { return raises_whole_rate() || plan.block; }
  Figures figures(uint64_t fresh);

 private:
  void add_fills(Figures& figures);
  void add_damage_by_budget(Figures& figures, uint64_t fresh);
};

}  // namespace wilt
