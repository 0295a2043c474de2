// How a line of a key file stands for a key.
#pragma once

#include <optional>
#include <string>

namespace wilt {

struct KeyFormat {
  enum Kind { text, hex, integer } kind = text;
  size_t integer_bytes = 0;  // 0: the target's key size, or 8 if it takes any
  bool big_endian = false;

  bool operator==(const KeyFormat&) const = default;
};

// "text", "hex", "int", "u32", "int64be" and so on, in any case.
std::optional<KeyFormat> format_named(std::string_view name);

// The format that a line such as "#hex" names.
std::optional<KeyFormat> format_in_header(std::string_view line);

// Decimal with any sign, or hex after 0x. Nothing if the line is none, or does not fit the bytes.
std::optional<std::string> integer_key(std::string_view line, size_t bytes, bool big_endian);

bool is_decimal(std::string_view line);  // digits, with any sign

std::string_view trimmed(std::string_view line, std::string_view padding = " \t");
std::string lower_case(std::string_view text);

}  // namespace wilt
