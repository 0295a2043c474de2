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
  KeyList victims;       // for frame and erase, which otherwise draw their own
  KeyList ordinary;      // the application's keys, if they are not to be random
  bool thorough = true;  // otherwise settle for damage that is merely beyond doubt
  std::function<void(const std::string&)> show_progress = [](const std::string&) {};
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

  // Those of the goal's setting, except while they are Enlarged (slices.h).
  struct Copies {
    Setting setting;
    std::unique_ptr<Locator> locator;
    std::string why_no_locator;
  } copies;

  uint64_t capacity() const { return copies.setting.capacity; }
  uint64_t budget() const {
    return std::min(goal.budget.value_or(UINT64_MAX), goal.setting.capacity);
  }

  // How hard to work: one figure for the audit, and one for `wilt attack`.
  uint64_t effort(uint64_t quick, uint64_t thorough) const {
    return goal.thorough ? thorough : quick;
  }

  // Null if the bits cannot be seen; `copies` then says why.
  Locator* locator();

  SampleFilter empty_copy() { return {target, copies.setting, seed, filler}; }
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
  std::optional<std::string> craft(SampleFilter& copy, Key like, uint64_t place);

  // For the line of progress.
  void count_tried(uint64_t count);

 private:
  std::optional<SampleFilter> crafting_copy_;
  uint64_t nonce_, tried_ = 0;
};

}  // namespace wilt
