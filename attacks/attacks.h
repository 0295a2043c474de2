// The attacks. Each chooses keys on the attacker's copies; harness.h measures what they do.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "wilt/attacks/live_filters.h"

namespace wilt {

// What became of an empty filter that was given some keys.
struct Jam {
  uint64_t stored = 0;
  double load = 0;  // as a share of its capacity
  bool refused = false, built = true;
  uint64_t bytes = 0;        // on the heap, or in its saved form; 0 if neither can be seen
  uint64_t usual_bytes = 0;  // when it is half full of ordinary keys
};

// The keys that an attack chose, and what to put them to.
struct Plan {
  Method method = Method::answers;
  KeyList inserted;               // go into the live filter first; ordinary keys fill the rest
  KeyList queries;                // are then put to it; if there are none, fresh keys are
  std::optional<double> ceiling;  // the highest rate for so many keys, if probes are independent
  std::optional<uint64_t> least_keys;  // the fewest that could do the job
  std::optional<uint64_t> block;       // the one that is flooded
  std::vector<std::string> notes;
  KeyList removed;  // from the full filter, if it says that it has them
  bool needs_contents =
      false;  // `inserted` is all that the filter holds, as the attacker must know
  std::optional<Jam> jam;
};

// What to tell the user when chosen keys hurt a filter whose seed is secret.
struct Diagnosis {
  Fault fault;
  std::string cause;                      // for the audit
  std::string advice;                     // for `wilt attack`
  bool needs_more_than_a_secret = false;  // so the advice holds for a keyed filter too
};

// The usual one: the seed is fixed, or does not matter.
Diagnosis known_hash();

struct Attack {
  // What the attacker must know of the live filter, besides its setting.
  enum class Needs { nothing, seed, seed_and_contents };
  // Which keys of the plan are the attack's result.
  enum class Result { inserted, queries, pairs, removed };

  std::string name;
  // Throws Skip, with the reason, if the attack cannot work on the target.
  Plan (*prepare)(Attacker&);
  Needs needs;
  Result result;
  std::string measured_on;  // "fresh keys"; or, with a harm of its own, "victims are lost"
  std::string claim;        // of its check; empty if it is none
  Diagnosis diagnosis;
  // The summary of a pass. An attack that needs the seed can pass only where no copy can have it.
  std::string pass_summary;
  bool takes_victims = false;
  bool inserts_whole_budget = false;  // which must then fit the capacity
  // For an attack whose harm is no false positive: how much of it one new live filter suffers.
  HitCount (*harm)(LiveFilters&, const Plan&, const Seed&, bool attacked) = nullptr;

  // What the plan does to one new live filter, which is asked `fresh` keys if it has no queries.
  HitCount harm_to(LiveFilters& live, const Plan& plan, const Seed& seed, uint64_t fresh) const;

  // "57% of fresh keys answer yes".
  std::string describe_harm(double share) const;

  // Pairs lie side by side.
  KeyList chosen(const Plan& plan) const;
  size_t count(const Plan& plan) const;
};

std::span<const Attack> attacks();

// "flood, pollute, ...".
std::string attack_names();

// Throws Error for an unknown name.
const Attack& attack_named(const std::string& name);

// The attack must outlive it.
Check check_of(const Attack& attack);

// attack.*, seed.* and observer.*.
std::vector<Check> attack_checks();

// "locate", for programs; "searching with wilt_locate", for people.
std::string name_of(Method method);
std::string describe(Method method);

}  // namespace wilt
