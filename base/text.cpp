#include "wilt/base/text.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <fmt/format.h>

namespace wilt {

std::string grouped(uint64_t number) {
  if (number < 1000) return std::to_string(number);
  return fmt::format("{},{:03}", grouped(number / 1000), number % 1000);
}

std::string counted(uint64_t number, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(number), noun, number == 1 ? "" : "s");
}

std::string percent(double fraction) {
  const double value = 100 * fraction;
  if (value > 0 && value < 1e-4) return fmt::format("{:.3g}", fraction);
  return fmt::format("{:.3g}%", value);
}

std::string to_hex(std::string_view bytes) {
  std::string digits;
  digits.reserve(2 * bytes.size());
  for (const unsigned char byte : bytes) {
    digits += "0123456789abcdef"[byte >> 4];
    digits += "0123456789abcdef"[byte & 15];
  }
  return digits;
}

std::optional<std::string> from_hex(std::string_view digits) {
  if (digits.size() % 2 != 0) return std::nullopt;
  std::string bytes(digits.size() / 2, '\0');
  for (size_t i = 0; i < bytes.size(); ++i) {
    const char* pair = digits.data() + 2 * i;
    uint8_t byte = 0;
    if (std::from_chars(pair, pair + 2, byte, 16).ptr != pair + 2) return std::nullopt;
    bytes[i] = static_cast<char>(byte);
  }
  return bytes;
}

std::string printable(std::string_view bytes) {
  // fmt's debug format escapes whatever is not printable UTF-8. It also adds quotes, and escapes
  // quotes and backslashes, which are printable and so are passed around it.
  std::string text;
  while (!bytes.empty()) {
    const std::string_view run = bytes.substr(0, bytes.find_first_of("\"\\"));
    const std::string quoted = fmt::format("{:?}", run);
    text.append(quoted, 1, quoted.size() - 2).append(bytes.substr(run.size(), 1));
    bytes.remove_prefix(std::min(bytes.size(), run.size() + 1));
  }
  return text;
}

std::vector<std::string> lines_of(std::string_view text) {
  std::vector<std::string> lines(1);
  for (const char c : text) {
    if (c == '\n') {
      lines.emplace_back();
    } else {
      lines.back() += c;
    }
  }
  return lines;
}

std::string shell_command(const std::vector<std::string>& words) {
  const auto is_safe = [](char c) {
    return (is_printable_ascii(c) && std::isalnum(c) != 0) ||
           std::string_view("_-+=:,./@").find(c) != std::string_view::npos;
  };
  std::string command;
  for (const std::string& word : words) {
    if (!command.empty()) command += ' ';
    if (!word.empty() && std::all_of(word.begin(), word.end(), is_safe)) {
      command += word;
    } else if (printable(word) == word) {
      command += '\'';
      for (const char c : word) command += c == '\'' ? "'\\''" : std::string(1, c);
      command += '\'';
    } else {
      command += "$'";
      for (const unsigned char c : word) {
        command += is_safe(c) ? std::string(1, c) : fmt::format("\\x{:02x}", c);
      }
      command += '\'';
    }
  }
  return command;
}

}  // namespace wilt
