// Removing a key loses no other.
#include "wilt/checking/sample_filter.h"
#include "wilt/properties/checks.h"
#include "wilt/properties/model/generators.h"
#include "wilt/properties/model/search.h"

namespace wilt {
namespace {

Script removals(Context& context, double size) {
  constexpr double kMostCapacity = 1000;
  Random& random = context.random;
  Script script = any_start(context, size, kMostCapacity);
  const uint64_t capacity = script.setting.capacity;
  Step fill = any_insert(random, capacity * random.between(1, 4));
  fill.choice -= fill.choice % kMergeChoices;
  script.steps = {fill};
  // A counter that has reached its limit must stay there. Wide ones are dear, and come last.
  if (random.one_in(3)) {
    const uint64_t counter_bits = random.between(1, size > 0.9 ? 16 : 9);
    const uint64_t times = 1 + (uint64_t{1} << counter_bits);
    script.steps.push_back({.op = Step::insert, .keys = {"a"}, .times = times});
    script.steps.push_back({.op = Step::remove, .keys = {"a"}, .times = times - 1});
  }
  // Further copies of the same keys, by a merge or across a reload.
  if (random.one_in(3)) {
    if (random.one_in(2)) fill.op = Step::merge;
    script.steps.insert(script.steps.end(), {fill, {Step::reload}});
  }
  for (uint64_t rounds = random.between(1, 3); rounds > 0; --rounds) {
    script.steps.push_back({Step::remove, {}, random.between(1, capacity), random.next()});
    if (rounds > 1) script.steps.push_back(any_insert(random, random.below(capacity)));
  }
  return script;
}

Outcome others(Context& context) {
  skip_without(context, Operation::remove);
  return search_scripts(context, /*cases=*/200, removals, &Effects::removed);
}

}  // namespace

std::vector<Check> remove_checks() {
  return {{.id = "remove.others",
           .claim = "Removing a key loses no other, nor a further copy of itself",
           .cause = "A removal takes what another key needs, such as a shared counter or "
                    "fingerprint; or it reports failure when it succeeded",
           .finds = {Symptom::lost_key, {Condition::removal}},
           .run = others}};
}

}  // namespace wilt
