// A merge is the union, or does nothing.
#include "wilt/properties/checks.h"
#include "wilt/properties/model/generators.h"
#include "wilt/properties/model/search.h"

namespace wilt {
namespace {

Outcome keeps_keys(Context& context) {
  skip_without(context, Operation::merge);
  return search_scripts(context, /*cases=*/300, std::bind_front(script_around, Step::merge),
                        &Effects::merges);
}

}  // namespace

std::vector<Check> merge_checks() {
  return {{.id = "merge.keys",
           .claim = "A merge keeps the keys of both filters, or is refused and changes nothing",
           .cause = "The merge skips part of the table, or takes a filter of another size or seed",
           .finds = {Symptom::lost_key, {Condition::merge}},
           .run = keeps_keys}};
}

}  // namespace wilt
