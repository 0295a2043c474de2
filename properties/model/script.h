// A sequence of operations on one filter. Any values make a valid script, so that generators,
// shrinkers and fuzzers need no care: a step that does not apply to the target is passed over.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "wilt/targets/target.h"

namespace wilt {

struct Step {
  enum Op { insert, insert_batch, ask_then_insert, lookup, locate, remove, clear, merge, reload };
  static constexpr int kOps = reload + 1;

  Op op = insert;
  std::vector<std::string> keys;  // the step works on these,
  uint64_t count = 0;             // and then on this many random ones (remove: stored ones)
  uint64_t choice = 0;  // picks the random keys and their lengths, and the other filter of a merge
  uint64_t times = 1;   // how often each key is inserted or removed
};

struct Script {
  Setting setting;
  uint64_t seed = 0;  // of the generator that makes the filter's seed
  std::vector<Step> steps;
};

// The step's keys, all cut or padded to `key_size` unless that is 0.
KeyList keys_of(const Step& step, size_t key_size);

Seed seed_of(const Script& script);

// The filter that a merge step takes from: for half of all choices it is like the script's own,
// and otherwise it differs in capacity, rate or seed.
inline constexpr uint64_t kMergeChoices = 14;  // a multiple of this gives a like one
Script other_of(const Script& script, const Step& merge);

// One line for each step.
std::string describe(const Script& script);

}  // namespace wilt
