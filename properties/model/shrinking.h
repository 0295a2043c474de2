// Searches for a script that a target fails, and shrinks it with RapidCheck.
#pragma once

#include <functional>

#include "wilt/checking/check.h"
#include "wilt/properties/model/model.h"

namespace wilt {

// `size` rises from 0 to 1 over a search, so that a case that crashes is already a small one.
using ScriptMaker = std::function<Script(Context& context, double size)>;

// Runs `cases` scripts behind guard pages. `shown` names what must have happened for a pass.
Outcome search_scripts(Context& context, int cases, const ScriptMaker& make,
                       uint64_t Tally::*shown = &Tally::stored);

// The failure, with the smallest script that it can find, if the target fails this one.
std::optional<Outcome> try_script(Context& context, Target& target, const Script& script,
                                  Tally& tally);

}  // namespace wilt
