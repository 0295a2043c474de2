// Searching for scripts that a target fails.
#pragma once

#include <functional>

#include "wilt/checking/outcomes.h"
#include "wilt/properties/model/model.h"

namespace wilt {

// Runs scripts behind guard pages, reduces each failure, and then keeps clear of what it needs.
class ScriptSearch {
 public:
  explicit ScriptSearch(Context& context, AttemptLimits limits = {});

  void test(const Script& script);

  // Whether every further script would meet a known fault, or the same want of memory.
  bool nothing_left_to_find() const;

  const Effects& effects() const { return effects_; }

  // A pass has this summary, and needs at least one key to have been stored.
  Outcome result(const std::string& summary);

 private:
  Context& context_;
  std::unique_ptr<Target> guarded_;
  AttemptLimits limits_;
  Outcomes outcomes_;
  Effects effects_;
  bool has_failed_ = false, has_passed_ = false, is_cut_short_ = false;
};

// `size` rises from 0 to 1 over a search, so that a case that fails is already a small one.
using ScriptMaker = std::function<Script(Context& context, double size)>;

// Tests `cases` scripts; each check takes as many as make a few hundred thousand keys, or a few
// thousand cases if they are small. `shown` names what the filter must have agreed to, for a pass.
Outcome search_scripts(Context& context, int cases, const ScriptMaker& make,
                       uint64_t Effects::*shown = &Effects::stored);

}  // namespace wilt
