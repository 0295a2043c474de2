#include "wilt/checking/keys/key_format.h"

#include <algorithm>
#include <cctype>

namespace wilt {
namespace {

using Wide = __uint128_t;

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::optional<Wide> read_digits(std::string_view digits, unsigned base) {
  if (digits.empty()) return std::nullopt;
  Wide value = 0;
  for (const unsigned char c : digits) {
    const bool is_digit = c >= '0' && c <= '9';
    if (!is_digit && (base == 10 || std::isxdigit(c) == 0)) return std::nullopt;
    const unsigned digit = is_digit ? c - '0' : std::tolower(c) - 'a' + 10;
    if (__builtin_mul_overflow(value, base, &value) ||
        __builtin_add_overflow(value, digit, &value)) {
      return std::nullopt;
    }
  }
  return value;
}

}  // namespace

std::optional<KeyFormat> format_named(std::string_view name) {
  const std::string lower = lower_case(name);
  if (lower == "text") return KeyFormat{KeyFormat::text};
  if (lower == "hex") return KeyFormat{KeyFormat::hex};
  if (lower == "integer" || lower == "integers") return KeyFormat{KeyFormat::integer};

  std::string_view rest = lower;
  const bool spelt_out = take_prefix(rest, "int") || take_prefix(rest, "uint");
  if (!spelt_out && !take_prefix(rest, "i") && !take_prefix(rest, "u")) return std::nullopt;
  KeyFormat format{KeyFormat::integer};
  for (const size_t bytes : {1, 2, 4, 8, 16}) {
    if (format.integer_bytes == 0 && take_prefix(rest, std::to_string(8 * bytes))) {
      format.integer_bytes = bytes;
    }
  }
  if (!spelt_out && format.integer_bytes == 0) return std::nullopt;
  format.big_endian = rest == "be";
  return rest.empty() || rest == "be" || rest == "le" ? std::optional(format) : std::nullopt;
}

std::optional<KeyFormat> format_in_header(std::string_view line) {
  line = trimmed(line);
  return take_prefix(line, "#") ? format_named(line) : std::nullopt;
}

std::optional<std::string> integer_key(std::string_view line, size_t bytes, bool big_endian) {
  const bool has_minus = take_prefix(line, "-");
  if (!has_minus) take_prefix(line, "+");
  const unsigned base = take_prefix(line, "0x") || take_prefix(line, "0X") ? 16 : 10;
  const std::optional<Wide> magnitude = read_digits(line, base);
  if (!magnitude) return std::nullopt;

  // A negative number is in two's complement.
  const bool negative = has_minus && *magnitude != 0;
  const size_t used_bytes = std::min(bytes, sizeof(Wide));
  const Wide all_ones = ~Wide{0} >> 8 * (sizeof(Wide) - used_bytes);
  if (*magnitude > (negative ? all_ones / 2 + 1 : all_ones)) return std::nullopt;
  const Wide value = negative ? -*magnitude : *magnitude;
  std::string key(bytes, negative ? '\xff' : '\0');
  for (size_t i = 0; i < used_bytes; ++i) key[i] = static_cast<char>(value >> 8 * i);
  if (big_endian) std::reverse(key.begin(), key.end());
  return key;
}

bool is_decimal(std::string_view line) {
  if (!take_prefix(line, "-")) take_prefix(line, "+");
  return !line.empty() && line.find_first_not_of("0123456789") == std::string_view::npos;
}

std::string_view trimmed(std::string_view line, std::string_view padding) {
  line.remove_prefix(std::min(line.size(), line.find_first_not_of(padding)));
  return line.substr(0, line.find_last_not_of(padding) + 1);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

}  // namespace wilt
