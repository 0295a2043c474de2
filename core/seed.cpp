#include "wilt/core/seed.h"

#include <cerrno>
#include <charconv>
#include <stdexcept>
#include <system_error>

#include <sys/random.h>  // getentropy is here on macOS, and in unistd.h by POSIX
#include <unistd.h>

namespace wilt {

Seed Seed::secret() {
  Bytes bytes;
  if (getentropy(bytes.data(), bytes.size()) != 0) {
    throw std::system_error(errno, std::generic_category(), "no secret seed could be drawn");
  }
  return Seed(bytes);
}

Seed Seed::from_hex(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(kSpace)));
  text = text.substr(0, text.find_last_not_of(kSpace) + 1);
  Bytes bytes{};
  bool valid = text.size() == 2 * bytes.size();
  for (size_t i = 0; valid && i < bytes.size(); ++i) {
    const char* digits = &text[2 * i];
    valid = std::from_chars(digits, digits + 2, bytes[i], 16).ptr == digits + 2;
  }
  // The text stays out of the message, since it may be a secret with one slip in it.
  if (!valid) throw std::invalid_argument("a seed is 32 hexadecimal digits, as to_hex() gives");
  return Seed(bytes);
}

std::string Seed::to_hex() const {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string text;
  for (const uint8_t byte : bytes_) text += {kDigits[byte / 16], kDigits[byte % 16]};
  return text;
}

}  // namespace wilt
