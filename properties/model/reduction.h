// From a script that fails to the smallest and most ordinary one that fails in the same way. What
// is still out of the ordinary in that one is what the fault needs.
#pragma once

#include "wilt/checking/check.h"
#include "wilt/properties/model/model.h"

namespace wilt {

// Runs the script on `target`, as an attempt. It is skipped as refused if no key was stored.
Outcome attempt_script(Context& context, Target& target, const Script& script, AttemptLimits limits,
                       Effects& effects);

// `failure` is the script's own. Returns that of the reduced script, with its calls as the case.
Failure reduce(Context& context, Target& target, const Script& script, const Failure& failure,
               AttemptLimits limits);

}  // namespace wilt
