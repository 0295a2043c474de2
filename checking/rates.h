// Filters full of ordinary keys, and the verdict on their rate.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "wilt/checking/sample_filter.h"
#include "wilt/checking/statistics/sequential.h"

namespace wilt {

// A sealed filter, and a source of keys that it does not hold.
struct Trial {
  Subject subject;
  KeyStream absent;
  uint64_t absent_left = UINT64_MAX;

  Sample ask(uint64_t queries);
};

using TrialMaker = std::function<Trial(Context&, Setting)>;

// A fresh filter that holds `count` ordinary keys, not yet sealed.
Trial start_trial(Context& context, Setting setting, uint64_t count);
Trial full_trial(Context& context, Setting setting);

// Returns how many keys were stored. Throws Violation if one was lost.
uint64_t fill_and_verify(Context& context, Setting setting);

// Judges one instance where that is enough, and otherwise the mean of many. Under kTinyCapacity,
// the promise is what textbook sizing achieves.
RateResult judge_setting(Context& context, Setting setting, double alpha,
                         const TrialMaker& make = full_trial);

// Gathers the verdicts of several tests into the outcome of one check.
class Verdicts {
 public:
  // Returns whether this one failed, after which there is no need to go on.
  bool add(const std::string& where, const RateResult& result, const std::string& example = "");
  Outcome outcome() const;

 private:
  Outcome failure_;
  std::string undecided_;
  RateResult worst_;
  size_t kept_ = 0;
};

// Judges each setting, or the nearest that the target accepts, and stops at the first failure.
Outcome judge_settings(Context& context, const std::vector<Setting>& settings,
                       const TrialMaker& make = full_trial);

}  // namespace wilt
