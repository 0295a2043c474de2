// Runs a script against a filter and an exact multiset side by side.
#pragma once

#include "wilt/properties/model/script.h"

namespace wilt {

// How much of a script took effect, so that a check can tell a pass from a vacuous one.
struct Tally {
  uint64_t stored = 0, removed = 0, merges = 0;

  void operator+=(const Tally& other) {
    stored += other.stored;
    removed += other.removed;
    merges += other.merges;
  }
};

// Throws Violation at the first breach of the contract. A refused setting is none.
Tally run_script(Target& target, const Script& script);

// The sizes and counts in saved bytes are taken to lie this near the start.
inline constexpr size_t kHeaderBytes = 72;

// Exercises a filter that was loaded from damaged bytes. It may answer anything, but must return.
void use_damaged(Target& target, Instance& filter);

}  // namespace wilt
