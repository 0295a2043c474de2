// All operations together, in any order.
#include "wilt/properties/checks.h"
#include "wilt/properties/model/generators.h"
#include "wilt/properties/model/search.h"

namespace wilt {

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
