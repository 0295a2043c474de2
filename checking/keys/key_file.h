// Key files: one key a line, as text, in hex or as an integer. docs/input.md has the rules.
#pragma once

#include <optional>
#include <string>

#include "wilt/checking/keys/key_format.h"
#include "wilt/targets/target.h"

namespace wilt {

inline constexpr size_t kMostFileKeys = 50'000'000;
inline constexpr size_t kMostFileBytes = size_t{4} << 30;
inline constexpr size_t kLongestFileKey = size_t{1} << 20;

// The distinct keys, in the order of their first lines. Throws Error, naming `name` and the line.
// With a `key_size`, every key must have it. Without a `format`, the first line may name one.
KeyList parse_keys(std::string_view text, const std::string& name, size_t key_size = 0,
                   std::optional<KeyFormat> format = std::nullopt);

// What the user typed: PATH, or FORMAT:PATH as in "int:ids.txt". The path "-" is standard input.
struct KeySource {
  std::string path;
  std::optional<KeyFormat> format;
};
KeySource parse_key_source(const std::string& typed);

KeyList read_key_file(const std::string& typed, size_t key_size = 0);

// Also throws Error for keys that the target does not take.
KeyList read_keys_for(const Traits& traits, const std::string& typed);

// The hex form, which holds any key but the empty one.
std::string format_keys(Keys keys);

}  // namespace wilt
