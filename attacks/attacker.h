// What an attacker has to work with: copies of the filter under a seed that they know.
#pragma once

#include <memory>
#include <optional>

#include "wilt/attacks/candidates.h"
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
  KeyStream filler;

  uint64_t capacity() const { return goal.setting.capacity; }
  uint64_t budget() const { return std::min(goal.budget.value_or(capacity()), capacity()); }

  // Null if the bits cannot be seen; `blindness` then says why.
  Locator* locator();
  std::string blindness;

  SampleFilter empty_copy();
  // A sealed copy with `keys` and then, if it is built once, fresh filler up to its capacity.
  SampleFilter copy(Keys keys);
  // The same, with filler up to its capacity in any case.
  SampleFilter full_copy(Keys keys);

  // Whether a copy takes keys past its capacity, and keeps its shape if it does.
  bool can_overfill();
  // A copy with `keys` and as much filler as it takes of `times` its capacity.
  SampleFilter overfilled_copy(Keys keys, double times);

  // False if the filter draws its own seed, so that one copy says nothing of another.
  bool copies_agree();

  // See wilt_craft. Nothing, too, if the key is not one that the target and the shape admit.
  std::optional<std::string> craft(Key like, uint64_t place);

 private:
  std::unique_ptr<Locator> locator_;
  std::optional<SampleFilter> workbench_;
  uint64_t nonce_;
};

}  // namespace wilt
