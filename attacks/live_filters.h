// The filters that an attack is measured on, as opposed to the attacker's copies.
#pragma once

#include "wilt/attacks/search/attacker.h"

namespace wilt {

// Each has fresh ordinary keys.
class LiveFilters {
 public:
  LiveFilters(Target& target, const Goal& goal, Random& random)
      : LiveFilters(target, goal, goal.setting, random) {}
  // Of another size than the attacker took them to have.
  LiveFilters(Target& target, const Goal& goal, Setting setting, Random& random);

  // The chosen keys, then ordinary ones up to the capacity, of which none is among the queries.
  KeyList contents(Keys chosen, Keys queries = {});
  KeyList ordinary_keys(uint64_t count) { return ordinary_.take(count); }
  SampleFilter build(Keys chosen, const Seed& seed, Keys queries);

  // Puts the queries to a new filter, or, if there are none, `fresh` fresh keys.
  HitCount ask(Keys chosen, const Seed& seed, Keys queries, uint64_t fresh);

  // The rate that the filter keeps on ordinary keys: its promise, unless it is seen to do worse.
  double baseline();

  Target& target;
  const Setting setting;

 private:
  KeyList with_users_keys(Keys chosen, Keys queries) const;

  const Goal& goal_;
  Random& random_;
  KeyStream ordinary_;
};

// Enough to see so many false positives, or else `most`.
uint64_t queries_for(double hits, double rate, uint64_t most);

// Whether one sample shows the rate to be past `baseline` by the rate test's margin.
bool hurts(HitCount sample, double baseline);

}  // namespace wilt
