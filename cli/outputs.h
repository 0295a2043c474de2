// The files that a command line would write. They are looked at before it is parsed, so that even
// bad arguments neither cost an input nor leave an earlier run's report behind.
#pragma once

#include <string>
#include <vector>

#include "wilt/cli/command.h"

namespace wilt {

// Removes the reports that these outputs hold. Throws Error, and leaves that file alone, if an
// output is also an input or another output.
void prepare_outputs(const std::vector<Command>& commands, const std::vector<std::string>& words);

}  // namespace wilt
