// What an attacker has to work with: copies of the filter under a seed that they know.
#pragma once

#include <memory>
#include <optional>

#include "wilt/attacks/search/candidates.h"
#include "wilt/checking/layout/locator.h"
#include "wilt/checking/sample_filter.h"

namespace wilt {

inline constexpr char kOwnSeed[] =
    "each instance draws a secret seed of its own, which wilt cannot give to a copy";

struct Goal {
  Setting setting;
  std::optional<uint64_t> budget;  // the most keys to choose
  KeyShape shape;
  KeyList victims;       // for frame, which otherwise draws its own
  KeyList ordinary;      // the application's keys, if they are not to be random
  bool thorough = true;  // otherwise settle for damage that is merely beyond doubt
};

class Attacker {
 public:
  Attacker(Target& target, const Goal& goal, const Seed& seed, Random& random);

  Target& target;
  const Goal& goal;
  const Seed seed;
  Random& random;
  Candidates candidates;
  KeyStream filler;  // ordinary keys, to fill copies with

  uint64_t capacity() const { return goal.setting.capacity; }
  uint64_t budget() const { return std::min(goal.budget.value_or(capacity()), capacity()); }

  // How hard to work: one figure for the audit, and one for `wilt attack`.
  uint64_t effort(uint64_t quick, uint64_t thorough) const {
    return goal.thorough ? thorough : quick;
  }

  // Null if the bits cannot be seen; `why_no_locator` then says why.
  Locator* locator();
  std::string why_no_locator;

  SampleFilter empty_copy() { return {target, goal.setting, seed, filler}; }
  // With `keys`, and then filler up to its capacity.
  SampleFilter full_copy(Keys keys) { return empty_copy().fill(keys); }
  // With `keys` alone; but one that is built once is filled, since its size may follow its keys.
  SampleFilter sparse_copy(Keys keys);

  // Whether a copy takes keys past its capacity, and keeps its shape if it does.
  bool can_overfill();
  // A copy with `keys` and as much filler as it takes of `times` its capacity.
  SampleFilter overfilled_copy(Keys keys, double times);

  // Whether each instance draws its own seed, so that one copy says nothing of another.
  bool seeds_itself();

  // See wilt_craft. Nothing, too, if the key is not one that the target and the shape admit.
  std::optional<std::string> craft(Key like, uint64_t place);

 private:
  std::unique_ptr<Locator> locator_;
  std::optional<SampleFilter> crafting_copy_;
  uint64_t nonce_;
};

}  // namespace wilt
