// Elapsed time.
#pragma once

#include <chrono>

namespace wilt {

inline double seconds_now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace wilt
