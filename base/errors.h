// The three ways in which work ends early.
#pragma once

#include <stdexcept>

#include <fmt/core.h>

namespace wilt {

// wilt cannot run. The message is one line that names the cause and the fix; the exit status is 2.
struct Error : std::runtime_error {
  using runtime_error::runtime_error;
};

// The target broke the contract. Inside a check, this is that check's finding.
struct Violation : std::runtime_error {
  using runtime_error::runtime_error;
};

// A check or attack does not apply to the target, or cannot reach a verdict on it.
struct Skip : std::runtime_error {
  using runtime_error::runtime_error;
};

template <class... Args>
void require(bool kept, fmt::format_string<Args...> otherwise, Args&&... args) {
  if (!kept) throw Violation(fmt::format(otherwise, std::forward<Args>(args)...));
}

inline void skip_unless(bool applies, const std::string& otherwise) {
  if (!applies) throw Skip(otherwise);
}

}  // namespace wilt
