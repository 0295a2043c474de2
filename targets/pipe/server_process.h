// A channel to a local program, over its standard input and output.
#pragma once

#include <memory>
#include <string>

#include "wilt/targets/pipe/channel.h"

namespace wilt {

// A server hangs once it has spent this much of its own time on a request, and this much more for
// each key in hand.
struct PipePatience {
  double seconds = 15, per_key = 150e-6;
};
inline constexpr const char* kPipeSecondsVariable = "WILT_PIPE_TIMEOUT";
inline constexpr const char* kPipeSecondsPerKeyVariable = "WILT_PIPE_TIMEOUT_PER_KEY";

// With the figures of those environment variables, where they are set.
PipePatience pipe_patience();

// Runs `command` with the shell. Nothing that it starts outlives the channel, or this process.
std::unique_ptr<Channel> start_server(const std::string& command);

}  // namespace wilt
