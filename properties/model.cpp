// All operations together, in any order.
#include "wilt/properties/checks.h"
#include "wilt/properties/model/generators.h"
#include "wilt/properties/model/search.h"

namespace wilt {
namespace {

Script any_sequence(Context& context, double size) {
  constexpr double kMostCapacity = 1000, kFewSteps = 3, kMoreSteps = 12;
  Script script = any_start(context, size, kMostCapacity);
  for (uint64_t i = context.random.between(1, kFewSteps + kMoreSteps * size); i > 0; --i) {
    script.steps.push_back(any_step(context.random, script.setting.capacity));
  }
  return script;
}

}  // namespace

std::vector<Check> model_checks() {
  return {
      {.id = "model.sequences",
       .claim = "Any sequence of operations agrees with an exact multiset",
       .cause = "One operation leaves state that a later one trusts",
       .finds = {Symptom::lost_key, {Condition::lookup_first}},
       .run =
           [](Context& context) { return search_scripts(context, /*cases=*/2500, any_sequence); },
       .work = 1.5}};
}

}  // namespace wilt
