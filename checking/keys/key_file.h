// Key files: one key a line, as typed; or in hex, if the first line is #hex.
#pragma once

#include <string>

#include "wilt/core/keys.h"

namespace wilt {

inline constexpr size_t kMostFileKeys = 50'000'000;
inline constexpr size_t kMostFileBytes = size_t{4} << 30;
inline constexpr size_t kLongestFileKey = size_t{1} << 20;

// The distinct keys, in the order of their first lines. Throws Error, naming `name` and the line.
KeyList parse_keys(std::string_view text, const std::string& name);

// "-" is standard input. With a `key_size`, a key of another size is an Error.
KeyList read_key_file(const std::string& path, size_t key_size = 0);

void require_key_size(Keys keys, size_t key_size, const std::string& name);

// The hex form, which holds any key but the empty one.
std::string format_keys(Keys keys);

}  // namespace wilt
