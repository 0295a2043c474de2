// A channel to a local program, over its standard input and output.
#pragma once

#include <memory>
#include <string>

#include "wilt/targets/pipe/channel.h"

namespace wilt {

// The server has stalled once it is silent for this long, and as long again for each 100,000 keys
// in hand. The environment variable WILT_PIPE_TIMEOUT replaces the figure.
inline constexpr double kPipeTimeoutSeconds = 15;

// Runs `command` with the shell. Nothing that it starts outlives the channel, or this process.
std::unique_ptr<Channel> start_server(const std::string& command);

}  // namespace wilt
