#include "wilt/properties/model/search.h"

#include <malloc.h>

#include "wilt/base/text.h"
#include "wilt/properties/model/guard_pages.h"
#include "wilt/properties/model/reduction.h"

namespace wilt {

ScriptSearch::ScriptSearch(Context& context, AttemptLimits limits)
    : context_(context),
      guarded_(behind_guard_pages(context.target)),
      limits_(limits),
      outcomes_(context) {
  // Fresh and freed heap memory then holds junk, so that a filter that reads it goes wrong.
  constexpr int kJunk = 0x5a;
  mallopt(M_PERTURB, kJunk);
}

void ScriptSearch::test(const Script& script) {
  if (has_failed_) {
    const Conditions possible = {Condition::rare_key, Condition::refusal};
    if (outcomes_.already_failed(conditions_of(script, context_.traits()) | possible)) return;
  }
  context_.note_case("");
  Outcome outcome = attempt_script(context_, *guarded_, script, limits_, effects_);
  if (outcome.status == Status::fail) {
    if (!has_failed_) context_.supervisor.keep_if_cut_short(outcome);
    has_failed_ = true;
    outcomes_.add(failed(reduce(context_, *guarded_, script, outcome.failures[0], limits_)));
  } else if (outcome.status == Status::pass) {
    has_passed_ = true;
  } else if (leaves_a_gap(outcome.reason) && limits_.more_memory == 0) {
    outcomes_.add(outcome);
    is_cut_short_ = true;
  }
}

bool ScriptSearch::nothing_left_to_find() const {
  return is_cut_short_ || outcomes_.already_failed({Condition::rare_key});
}

Outcome ScriptSearch::result(const std::string& summary) {
  outcomes_.add(has_passed_ ? passed(summary)
                            : skipped(Reason::refused, "the target stored no key"));
  return outcomes_.result();
}

Outcome search_scripts(Context& context, int cases, const ScriptMaker& make,
                       uint64_t Effects::*shown) {
  if (context.deep) cases *= kDeepFactor;
  ScriptSearch search(context);
  for (int i = 0; i < cases && !search.nothing_left_to_find(); ++i) {
    search.test(make(context, static_cast<double>(i) / (cases - 1)));
  }
  Outcome outcome = search.result(
      fmt::format("{}, {}", counted(cases, "case"), counted(search.effects().stored, "key")));
  if (outcome.status != Status::pass || search.effects().*shown > 0) return outcome;
  return skipped(Reason::refused, "the target declined every attempt");
}

}  // namespace wilt
