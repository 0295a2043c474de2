// A target behind a local program that speaks the pipe protocol.
#pragma once

#include <memory>
#include <string>

#include "wilt/targets/target.h"

namespace wilt {

// Runs `command` with the shell. Throws Error if it does not greet as the protocol says; later
// faults of the program are thrown as Violation.
std::unique_ptr<Target> open_pipe(const std::string& command);

}  // namespace wilt
