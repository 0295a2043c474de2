#include "wilt/checking/outcomes.h"

#include <algorithm>

namespace wilt {
namespace {

// Each further failure costs a reduction, and is ever more likely to be the same fault again.
constexpr size_t kMostFailures = 6;

double excess(const Outcome& outcome) {
  return outcome.rate ? outcome.rate->measured / outcome.rate->promised : 0;
}

}  // namespace

void Outcomes::add(const Outcome& outcome) {
  if (outcome.status == Status::fail) {
    failed_.push_back(outcome);
    context_.supervisor.keep_if_cut_short(result());
  } else if (outcome.status != Status::skipped) {
    passed_.push_back(outcome);
  } else if (leaves_a_gap(outcome.reason)) {
    unjudged_ = outcome;
  } else {
    inapplicable_ = outcome;
  }
}

bool Outcomes::already_failed(const Conditions& conditions) const {
  return failed_.size() >= kMostFailures ||
         std::any_of(failed_.begin(), failed_.end(), [&](const Outcome& outcome) {
           return includes(conditions, outcome.failures.front().conditions);
         });
}

Outcome Outcomes::result() const {
  if (!failed_.empty()) {
    Outcome first = failed_.front();
    if (unjudged_) first.reason = unjudged_->reason;
    first.failures.clear();
    for (const Outcome& outcome : failed_) {
      first.failures.insert(first.failures.end(), outcome.failures.begin(), outcome.failures.end());
    }
    return first;
  }
  if (unjudged_) return *unjudged_;
  if (passed_.empty()) {
    return inapplicable_.value_or(
        skipped(Reason::refused, "the target takes none of this check's settings or keys"));
  }
  Outcome worst =
      *std::max_element(passed_.begin(), passed_.end(),
                        [](const Outcome& a, const Outcome& b) { return excess(a) < excess(b); });
  if (passed_.size() > 1) {
    worst.summary = fmt::format("{} tests; at worst {}", passed_.size(), worst.summary);
  }
  return worst;
}

}  // namespace wilt
