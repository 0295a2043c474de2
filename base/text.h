// Numbers and untrusted bytes as text for people.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "wilt/targets/target.h"

namespace wilt {

std::string grouped(uint64_t number);   // 1,234,567
std::string percent(double fraction);   // 0.0881%
std::string describe(Setting setting);  // 1,000 keys at 1%

std::string to_hex(std::string_view bytes);
std::optional<std::string> from_hex(std::string_view digits);

// "user:7" in quotes, or hex:00ff; a long key is cut and its length given.
std::string show_key(Key key);

// One line of valid UTF-8: control characters and stray bytes become \xNN.
std::string printable(std::string_view bytes);

// The codes of a terminal.
enum Style { kBold = 1, kDim = 2, kRed = 31, kGreen = 32, kYellow = 33 };
std::string styled(std::string_view text, Style style, bool colour);

// A command that a shell splits into exactly these words.
std::string shell_command(const std::vector<std::string>& words);

}  // namespace wilt
