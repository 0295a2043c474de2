// What a check is given, and what it returns.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "wilt/base/errors.h"
#include "wilt/base/random.h"
#include "wilt/targets/target.h"

namespace wilt {

// In rising order: each adversary can do all that the one before can.
enum class Threat { none, chosen_keys, observer };

// `exposed`: the filter falls only once its secret is known, which does not fail an audit.
enum class Status { pass, fail, exposed, skipped };

// Data for the HTML report's pictures. Any part may be left empty.
struct Figures {
  uint64_t block_bits = 0;
  std::vector<uint32_t> honest_fills;  // bits set in each block, by ordinary keys
  std::vector<uint32_t> chosen_fills;  // and by an attack
  std::vector<double> ideal_fills;     // the chance of each fill under an ideal hash
  std::vector<double> budgets;         // numbers of chosen keys
  std::vector<double> damage;          // the rate that each budget buys
};

struct Outcome {
  Status status = Status::pass;
  std::string summary;  // one short line, with the figures
  std::string example;  // for a finding, the smallest case found; may have several lines
  Figures figures;
  std::string cause;  // if it is not the check's usual one
};

struct Context {
  Target& target;
  Random random;        // follows from the run seed and the check's id alone
  double alpha = 1e-8;  // the most that this check may fail a sound filter, over all its tests
  bool deep = false;
  std::optional<Setting> setting;  // the user's own
  std::function<KeyList()> keys;   // the user's own; null if there are none

  // Names the case in hand, for the report if the process should not survive it.
  std::function<void(const std::string& description)> trying = [](const std::string&) {};

  // Once `hand_over` was called, the end of this process is no finding: the check starts again in
  // a fresh one, with the last note that it handed over. Calling it with "" takes that back.
  std::function<void(const std::string& note)> hand_over;
  std::string note;
};

// An audit means nothing unless a check of each of the first two roles reached a verdict.
enum class Role { lost_keys, rate, other };

// Throwing Violation fails the check, and throwing Skip skips it.
struct Check {
  std::string id;     // stable, such as "rate.sweep"
  std::string claim;  // what a pass means
  std::string cause;  // what a failure usually means, and the remedy
  std::function<Outcome(Context&)> run;
  Threat threat = Threat::none;  // the weakest under which it runs
  Role role = Role::other;
  bool deep = false;     // runs only under --deep
  bool untimed = false;  // a slow target gets far more time, where other checks are skipped
};

}  // namespace wilt
