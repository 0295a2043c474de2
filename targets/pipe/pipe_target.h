// A target behind a local program that speaks the pipe protocol (docs/pipe.md).
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "wilt/targets/pipe/channel.h"
#include "wilt/targets/target.h"

namespace wilt {

// Runs `command` with the shell. Throws Error if it does not greet as the protocol says; later
// faults of the program are thrown as Violation.
std::unique_ptr<Target> open_pipe(const std::string& command);

// The same over any channel. `start` is called again for the first filter made after a fault.
using StartServer = std::function<std::unique_ptr<Channel>()>;
std::unique_ptr<Target> pipe_target(StartServer start);

}  // namespace wilt
