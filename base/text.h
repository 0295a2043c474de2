// Numbers and untrusted bytes as text for people.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <fmt/format.h>

namespace wilt {

std::string grouped(uint64_t number);                         // 1,234,567
std::string counted(uint64_t number, std::string_view noun);  // 1 key; 1,000 keys
std::string percent(double fraction);                         // 0.0881%

std::string to_hex(std::string_view bytes);
std::optional<std::string> from_hex(std::string_view digits);

inline bool is_printable_ascii(char c) { return c >= ' ' && c <= '~'; }

// One line of valid UTF-8: control characters and stray bytes become \xNN.
std::string printable(std::string_view bytes);

// Split at each line break; no line holds one.
std::vector<std::string> lines_of(std::string_view text);

// A command that a shell splits into exactly these words.
std::string shell_command(const std::vector<std::string>& words);

}  // namespace wilt
