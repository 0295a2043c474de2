// The failure of wilt itself, or of its input.
#pragma once

#include <stdexcept>

namespace wilt {

// wilt cannot run. The message is one line that names the cause and the fix; the exit status is 2.
struct Error : std::runtime_error {
  using runtime_error::runtime_error;
};

}  // namespace wilt
