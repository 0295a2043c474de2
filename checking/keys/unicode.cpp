#include "wilt/checking/keys/unicode.h"

#include <algorithm>
#include <bit>

namespace wilt {

bool is_character(char32_t code_point) {
  return code_point < 0xd800 || (code_point > 0xdfff && code_point <= 0x10ffff);
}

std::string utf8_of(char32_t character) {
  if (character < 0x80) return {static_cast<char>(character)};
  std::string bytes(character < 0x800 ? 2 : character < 0x10000 ? 3 : 4, '\0');
  for (size_t i = bytes.size() - 1; i > 0; --i, character >>= 6) {
    bytes[i] = static_cast<char>(0x80 | (character & 0x3f));
  }
  bytes[0] = static_cast<char>(0xff00 >> bytes.size() | character);
  return bytes;
}

// Each character must be written as it would be again.
bool is_utf8(Key key) {
  while (!key.empty()) {
    const auto first = static_cast<uint8_t>(key[0]);
    const int ones = std::countl_one(first);
    const Key bytes = key.substr(0, std::max(ones, 1));
    char32_t character = first & 0x7f >> ones;
    for (const char byte : bytes.substr(1)) character = character << 6 | (byte & 0x3f);
    if (ones != 0 && (!is_character(character) || utf8_of(character) != bytes)) return false;
    key.remove_prefix(bytes.size());
  }
  return true;
}

bool is_wide(Key text) {
  constexpr uint8_t kFirstByteOfU0100 = 0xc4;
  return std::any_of(text.begin(), text.end(),
                     [](uint8_t byte) { return byte >= kFirstByteOfU0100; });
}

std::string from_latin1(Key bytes) {
  std::string text;
  for (const uint8_t byte : bytes) text += utf8_of(byte);
  return text;
}

}  // namespace wilt
