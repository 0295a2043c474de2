// Judging a filter's rate against its promise, and finding what a broken one depends on.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "wilt/checking/sample_filter.h"

namespace wilt {

inline constexpr Setting kTypicalSetting{100'000, kUsualRate};

// Makes a sealed filter, and returns the way to ask it absent keys. If it has too few, more filters
// are made.
using FilterMaker = std::function<Ask(Context&, Setting)>;

// Asks the filter fresh ordinary keys.
Ask asking_ordinary(SampleFilter filter);
Ask ordinary_filter(Context& context, Setting setting);

struct RateCase {
  Setting setting;
  FilterMaker make = ordinary_filter;
  Conditions conditions;  // that `make` adds to an ordinary filling
  std::string keys;       // for the summary, if they are not ordinary: "counters"
  // For structured keys, on which no one filter stands for the mean: judge at least so many.
  uint64_t least_instances = 0;
  bool by_asked_rate = false;  // a looser promise of the filter's own is no excuse
  bool precise = false;        // the measured rate matters, and not only the decision
};

// The rate that full filters state for themselves, as a mean with its standard error; or else the
// rate that was asked for.
struct OwnRate {
  double mean = 0, error = 0;

  // Six standard errors: a normal mean lies beyond them with a chance of 10^-9.
  double least() const { return mean - 6 * error; }
  double most() const { return mean + 6 * error; }
};
OwnRate own_rate(Context& context, Setting setting);

// What a test at this setting holds the filter to.
double promise_to_judge(Context& context, const RateCase& rate_case);

// Judges one instance where that is enough, and otherwise the mean of many.
RateResult test_rate(Context& context, const RateCase& rate_case, double alpha);

// "at a capacity of 300, on counters" goes into the summary of anything but a pass.
Outcome outcome_of(const RateResult& result, const std::string& where);

// Tests the case, as an attempt. A failure keeps only the conditions that it needs.
Outcome judge_rate(Context& context, const RateCase& rate_case, double alpha);

// Judges each setting, or the nearest that the target accepts.
Outcome judge_settings(Context& context, const std::vector<Setting>& settings,
                       RateCase rate_case = {});

}  // namespace wilt
