// Colours on a terminal.
#pragma once

#include <string>

#include <fmt/format.h>

namespace wilt {

// The terminal's own codes.
enum Style { kBold = 1, kDim = 2, kRed = 31, kGreen = 32, kYellow = 33 };

inline constexpr char kEraseLine[] = "\r\x1b[K";

inline std::string styled(std::string_view text, Style style, bool colour) {
  return colour ? fmt::format("\x1b[{}m{}\x1b[0m", int{style}, text) : std::string(text);
}

}  // namespace wilt
