// A fault, as far as it can be known from outside: what goes wrong, and what it takes.
#pragma once

#include <set>
#include <string>

#include "wilt/targets/operations.h"
#include "wilt/targets/violation.h"

namespace wilt {

// A way in which a case departs from the most ordinary one: a filter of middling size at 1%, given
// distinct random keys one at a time, within its capacity.
enum class Condition {
  count,
  rebuild,
  batch,
  lookup_first,
  locate,
  removal,
  clear,
  merge,
  save,
  damaged_bytes,
  other_process,
  other_version,
  threads,

  part_full,
  repeats,
  overfill,
  refusal,

  unicode,
  special_key,
  key_length,
  rare_key,
  structured_keys,
  your_keys,
  twins,

  own_promise,
  small_seed,
  saved_seed,

  small_capacity,  // counts for rates only
  tiny_capacity,
  tight_capacity,
  large_capacity,
  huge_capacity,
  high_rate,
  low_rate,
  very_low_rate,
  extreme_rate,
};
using Conditions = std::set<Condition>;

// Below this capacity textbook sizing misses its own target, by 1.75 times at one key and 1%.
inline constexpr uint64_t kTinyCapacity = 20;
inline constexpr double kUsualRate = 0.01, kLowestSaneRate = 1e-9, kHighestSaneRate = 0.5;

struct Fault {
  Fault() : Fault(Symptom::bad_result) {}
  Fault(Symptom seen, Conditions needed = {}) : symptom(seen), conditions(std::move(needed)) {}

  Symptom symptom;
  Conditions conditions;

  // Whether this fault would show as `seen` in a case with these conditions.
  bool explains(Symptom seen, const Conditions& present) const;

  // "lost-key:merge+special-key", or "rate".
  std::string id() const;

  bool operator==(const Fault&) const = default;
};

// Whether a glob could match the id of some fault.
bool may_name_a_fault(const std::string& glob);

// Whether one call shows the symptom, as opposed to a count over many.
inline bool breaks_a_call(Symptom symptom) { return symptom < Symptom::rate; }

// A lost key and two answers that disagree are one thing, seen from two sides.
bool are_alike(Symptom a, Symptom b);

// A stronger condition comes with those that it implies, as a very low rate with a low one.
Conditions conditions_of(Setting setting, Symptom symptom);

// Nobody would ask for such a filter on purpose.
bool is_absurd(const Conditions& conditions);

bool includes(const Conditions& all, const Conditions& some);
Conditions operator|(Conditions a, const Conditions& b);

// "a merge, and a special key"; or "" for none.
std::string describe(const Conditions& conditions);

}  // namespace wilt
