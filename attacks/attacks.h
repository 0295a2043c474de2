// The attacks. Each chooses keys on the attacker's copies; harness.h measures what they do.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "wilt/attacks/attacker.h"

namespace wilt {

struct Plan {
  Rung rung = Rung::answers;
  KeyList inserted;               // go into the live filter first; ordinary keys fill the rest
  KeyList queries;                // are then put to it; if there are none, fresh keys are
  std::optional<double> ceiling;  // the highest rate for so many keys, if probes are independent
  std::optional<uint64_t> least_keys;  // the fewest that could do the job
  std::optional<uint64_t> block;       // the one that is flooded
  std::vector<std::string> notes;
};

// Each throws Skip, with the reason, if it cannot work on the target.
Plan flood(Attacker& attacker);
Plan pollute(Attacker& attacker);
Plan frame(Attacker& attacker);
Plan forge(Attacker& attacker);
Plan twins(Attacker& attacker);

struct Attack {
  std::string name;
  std::string aim;      // of the keys that it chooses
  std::string queries;  // what its rates are measured on
  Plan (*prepare)(Attacker&);
  enum { inserts, asks, both } chooses;

  // The keys that this attack chose; pairs lie side by side.
  KeyList chosen(const Plan& plan) const;
  size_t count(const Plan& plan) const;
};

std::span<const Attack> attacks();

// Throws Error for an unknown name.
const Attack& attack_named(const std::string& name);

// "locate", for programs; "searching with wilt_locate", for people.
std::string name_of(Rung rung);
std::string describe(Rung rung);

}  // namespace wilt
