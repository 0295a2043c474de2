// A stream of bytes to a server and back. The protocol is written against this, so that it can be
// tested and fuzzed without a process.
#pragma once

#include <cstdint>
#include <string>

#include "wilt/targets/violation.h"

namespace wilt {

class Channel {
 public:
  virtual ~Channel() = default;

  // Sends as much of `output` as the server takes, drops that from it, and appends what the server
  // says to `input`. Returns once there is more input, or throws Violation with what the server did
  // instead ("exited with status 1"). More `keys` to work on earn it more time.
  virtual void exchange(std::string& output, std::string& input, uint64_t keys) = 0;

  // Stops the server, and returns the start and the end of its standard error.
  virtual std::string stop() { return ""; }
};

}  // namespace wilt
