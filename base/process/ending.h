// How a process ended.
#pragma once

#include <cerrno>
#include <cstring>
#include <string>

#include <fmt/format.h>

namespace wilt {

// By this signal; or if that is 0, with this exit status.
struct Ending {
  int signal = 0, status = 0;

  bool operator==(const Ending&) const = default;
};

// The convention of the pipe protocol, which wilt also uses for any allocation that failed.
inline constexpr Ending kOutOfMemory{.status = ENOMEM};

inline std::string describe(Ending ending) {
  if (ending == kOutOfMemory) return "ran out of memory";
  if (ending.signal == 0) return fmt::format("exited with status {}", ending.status);
  return fmt::format("crashed ({})", strsignal(ending.signal));
}

}  // namespace wilt
