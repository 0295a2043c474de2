// Signs that a key file is not the plain text that it would be read as. Each function returns the
// cause and what to do, as the end of a sentence that starts with the file's name.
#pragma once

#include <optional>
#include <span>
#include <string>

namespace wilt {

// An archive, a database or another encoding, by its first bytes.
std::optional<std::string> foreign_format(std::string_view bytes);

// For a file that names no format, by its first lines that are not blank.
std::optional<std::string> likely_misreading(std::span<const std::string_view> lines,
                                             size_t key_size);

}  // namespace wilt
