// The server's side of the pipe protocol, for a C++ filter that needs a process of its own.
#pragma once

#include "wilt/targets/target.h"

namespace wilt {

// Answers requests on standard input until it ends. It offers save, load and locate if the target
// has them, and none of the other optional operations.
void serve(Target& target);

}  // namespace wilt
