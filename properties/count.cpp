// A filter knows how many keys it holds.
#include "wilt/checking/sample_filter.h"
#include "wilt/properties/checks.h"
#include "wilt/properties/model/generators.h"
#include "wilt/properties/model/search.h"

namespace wilt {
namespace {

// An error hides behind an estimate's own unless the keys are many, and behind repeats unless they
// are distinct. So the steps are large, fresh, and within the capacity, but for the last.
Script counted_steps(Context& context, double size) {
  constexpr Step::Op kOps[] = {Step::insert, Step::insert_batch, Step::ask_then_insert,
                               Step::lookup, Step::remove,       Step::clear,
                               Step::merge,  Step::reload,       Step::rebuild};
  constexpr uint64_t kMostSteps = 6, kTooManyCopies = 40, kGrowth = 8;
  Random& random = context.random;
  Script script = any_start(context, size);
  const uint64_t capacity = script.setting.capacity, steps = random.between(2, kMostSteps);
  const auto add = [&](Step step) {
    script.steps.insert(script.steps.end(), {std::move(step), {Step::count_keys}});
  };
  add({Step::lookup});
  if (random.one_in(8))
    add({.op = Step::insert, .count = 1, .times = kTooManyCopies});  // for slots
  add(any_insert(random, random.below(capacity / 2 + 1)));
  for (uint64_t i = 0; i < steps; ++i) {
    add({random.pick(kOps),
         {},
         random.between(0, capacity / steps),
         random.next() / kMergeChoices * kMergeChoices});
    if (random.one_in(8)) add(script.steps.end()[-2]);
  }
  if (random.one_in(4)) add(any_insert(random, kGrowth * capacity));
  return script;
}

Outcome is_right(Context& context) {
  skip_without(context, Operation::count);
  return search_scripts(context, /*cases=*/400, counted_steps);
}

}  // namespace

std::vector<Check> count_checks() {
  return {
      {.id = "count.operations",
       .claim = "After every operation the count is right, within what an honest estimate allows",
       .cause = "An operation changes the table and not the count, or the estimate has the wrong "
                "formula",
       .finds = {Symptom::bad_result, {Condition::count}},
       .run = is_right,
       .work = 2}};
}

}  // namespace wilt
