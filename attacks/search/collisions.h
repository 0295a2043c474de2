// Keys that a filter of fingerprints, such as a cuckoo or quotient filter, cannot tell apart. Each
// of its false positives has the fingerprint and the place of one stored key, so answers alone find
// them.
#pragma once

#include <optional>

#include "wilt/attacks/search/attacker.h"

namespace wilt {

class CollisionSearch {
 public:
  // Nothing for a filter whose false positives are not collisions, as in a Bloom filter, where each
  // takes several stored keys. Throws Skip if collisions are too rare to search for.
  static std::optional<CollisionSearch> of(Attacker& attacker);

  // Fresh keys that collide with those in the copy: about one for every four of them. Nothing once
  // the search has gone on for long enough.
  std::optional<KeyList> more(SampleFilter& copy);

 private:
  CollisionSearch(Attacker& attacker, uint64_t lookups_each, uint64_t most_lookups)
      : attacker_(attacker), lookups_each_(lookups_each), lookups_left_(most_lookups) {}

  Attacker& attacker_;
  uint64_t lookups_each_;  // that it takes to meet a collision with one given key
  uint64_t lookups_left_;
};

}  // namespace wilt
