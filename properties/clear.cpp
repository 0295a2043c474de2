// A cleared filter is as good as new.
#include "wilt/properties/checks.h"
#include "wilt/properties/model/generators.h"
#include "wilt/properties/model/search.h"

namespace wilt {
namespace {

Outcome reuse(Context& context) {
  skip_without(context, Operation::clear);
  skip_unless(!context.traits().built_once(), "the filter is build-once");
  return search_scripts(context, /*cases=*/120, std::bind_front(script_around, Step::clear));
}

}  // namespace

std::vector<Check> clear_checks() {
  return {{.id = "clear.reuse",
           .claim = "A cleared filter takes and keeps `capacity` new keys",
           .cause = "Clearing leaves a count, a cache or a stage behind",
           .finds = {Symptom::refusal, {Condition::clear}},
           .run = reuse}};
}

}  // namespace wilt
