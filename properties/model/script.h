// A sequence of operations on one filter. Any values make a valid script, so that generators,
// shrinkers and fuzzers need no care: a step that does not apply to the target is passed over.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "wilt/checking/fault.h"
#include "wilt/targets/target.h"

namespace wilt {

struct Step {
  // Saved fuzz inputs hold these numbers, so new ones go at the end.
  enum Op {
    insert,
    insert_batch,
    ask_then_insert,
    lookup,
    locate,
    remove,
    clear,
    merge,
    reload,
    rebuild,
    count_keys
  };

  Op op = insert;
  std::vector<std::string> keys;  // the step works on these,
  uint64_t count = 0;             // and then on this many random ones (remove: stored ones)
  uint64_t choice = 0;  // picks the random keys and their lengths, and the other filter of a merge
  uint64_t times = 1;   // how often each key is inserted or removed

  bool inserts() const { return op <= ask_then_insert; }
  bool has_keys() const { return op != clear && op < reload; }
};

struct StepKind {
  Step::Op op;
  Operation needs;
  std::optional<Condition> condition;
  int weight;  // among the steps of a random script
};

// In the order of Step::Op.
inline constexpr StepKind kStepKinds[] = {
    {Step::insert, Operation::insert, std::nullopt, 2},
    {Step::insert_batch, Operation::insert, Condition::batch, 2},
    {Step::ask_then_insert, Operation::insert, Condition::lookup_first, 1},
    {Step::lookup, Operation::contains, Condition::lookup_first, 2},
    {Step::locate, Operation::locate, Condition::locate, 1},
    {Step::remove, Operation::remove, Condition::removal, 2},
    {Step::clear, Operation::clear, Condition::clear, 1},
    {Step::merge, Operation::merge, Condition::merge, 1},
    {Step::reload, Operation::save, Condition::save, 1},
    {Step::rebuild, Operation::rebuild, Condition::rebuild, 1},
    {Step::count_keys, Operation::count, Condition::count, 1},
};

bool applies(Step::Op op, const Traits& traits);

struct Script {
  Setting setting;
  uint64_t seed = 0;  // of the generator that makes the filter's seed
  std::vector<Step> steps;
  bool has_series = false;  // its keys resemble each other
};

// The step's keys, cut, padded or made text as the target needs.
KeyList keys_of(const Step& step, const Traits& traits);

Seed seed_of(const Script& script);

// The filter that a merge step takes from: for half of all choices it is like the script's own,
// and otherwise it differs in capacity, rate or seed.
inline constexpr uint64_t kMergeChoices = 14;  // a multiple of this gives a like one
Script other_of(const Script& script, const Step& merge);

// Keys that code tends to treat specially: empty, all zeros or ones, extreme integers, bad UTF-8.
const std::vector<std::string>& edge_keys();
bool is_edge_key(Key key);

inline constexpr size_t kUsualKeySize = 8;

// All the ways in which the script is out of the ordinary.
Conditions conditions_of(const Script& script, const Traits& traits);

}  // namespace wilt
