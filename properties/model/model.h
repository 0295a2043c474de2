// Runs a script against a filter and an exact multiset side by side.
#pragma once

#include "wilt/properties/model/script.h"

namespace wilt {

// How much of a script took effect, so that a check can tell a pass from a vacuous one.
struct Effects {
  uint64_t stored = 0, refused = 0, removed = 0, merges = 0;
};

// Throws Violation at the first breach of the contract. A refused setting is none.
void run_script(Target& target, const Script& script, Effects& effects);

// The calls that the script makes, if the filter accepts them all.
std::string describe(const Script& script, const Traits& traits);

// Exercises a filter that was loaded from damaged bytes. It may answer anything, but must return.
void use_damaged(Target& target, Instance& filter);

}  // namespace wilt
