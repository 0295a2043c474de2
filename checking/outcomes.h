// The outcome of a check that makes several tests, and goes on past those that fail.
#pragma once

#include "wilt/checking/check.h"

namespace wilt {

class Outcomes {
 public:
  explicit Outcomes(Context& context) : context_(context) {}

  void add(const Outcome& outcome);

  // Whether a case with these conditions would only show a known failure again.
  bool already_failed(const Conditions& conditions) const;

  // The distinct failures, if there are any. Otherwise a test that could not be judged; or a pass,
  // with the worst rate; or why no test applied.
  Outcome result() const;

 private:
  Context& context_;
  std::vector<Outcome> failed_, passed_;
  std::optional<Outcome> unjudged_, inapplicable_;
};

}  // namespace wilt
