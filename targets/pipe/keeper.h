// Running a command so that none of its processes outlives this one, however this one ends.
#pragma once

#include <string>

#include <sys/types.h>

namespace wilt {

struct KeptFiles {
  int input, output, errors;  // the command's standard streams
  int lifeline;               // the reading end of a pipe
};

// Starts a keeper process, which runs `command` with the shell. When the other end of the lifeline
// closes, the keeper kills all that the command started, and exits with the command's status as a
// shell would give it. Returns the keeper's id, or -1.
pid_t start_kept(const std::string& command, KeptFiles files);

}  // namespace wilt
