// What loading a filter throws.
#pragma once

#include <stdexcept>

namespace wilt {

// The bytes are damaged, or were saved with another hash or seed.
struct LoadError : std::runtime_error {
  using runtime_error::runtime_error;
};

}  // namespace wilt
