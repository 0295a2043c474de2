// Shrinking, resizing or copying a filter loses no key.
#include "wilt/properties/checks.h"
#include "wilt/properties/model/generators.h"
#include "wilt/properties/model/search.h"

namespace wilt {
namespace {

// Removals leave holes in the table, and room to shrink into.
Script rebuilds(Context& context, double size) {
  Script script = script_around(Step::rebuild, context, size);
  Random& random = context.random;
  const uint64_t stored = script.steps[0].count;
  if (random.one_in(2)) {
    script.steps.insert(script.steps.begin() + 1,
                        {Step::remove, {}, random.between(stored / 4, stored), random.next()});
  }
  return script;
}

Outcome keeps_keys(Context& context) {
  skip_without(context, Operation::rebuild);
  return search_scripts(context, /*cases=*/200, rebuilds);
}

}  // namespace

std::vector<Check> rebuild_checks() {
  return {{.id = "rebuild.keys",
           .claim = "A rebuild keeps every key, after removals and refusals too",
           .cause = "The copy skips part of the table, such as what follows a hole, or drops what "
                    "does not fit",
           .finds = {Symptom::lost_key, {Condition::rebuild}},
           .run = keeps_keys}};
}

}  // namespace wilt
