// The server's side of the pipe protocol, for a C++ filter that needs a process of its own.
#pragma once

#include "wilt/targets/target.h"

namespace wilt {

// Answers requests on standard input until it ends. It offers no options, counts, crafted keys or
// storage reads.
void serve(const std::function<std::unique_ptr<Target>()>& open);

}  // namespace wilt
