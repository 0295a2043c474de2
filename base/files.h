// Reading, writing and finding files. Failures are thrown as Error.
#pragma once

#include <cstdio>
#include <filesystem>
#include <string>

namespace wilt {

// "-" is standard input.
std::string read_file(const std::string& path, size_t most_bytes);

// Call before a long run, so that a bad path costs nothing. An empty path means no file.
void check_writable(const std::string& path);

// The file is replaced whole or not at all. "-" is standard output.
void write_file(const std::string& path, std::string_view content);

// Writes to standard output or standard error, at once.
void write_stream(FILE* stream, std::string_view text);

// The running program, and the lib/wilt of its tree, which holds plugins, servers and fuzzers.
std::filesystem::path own_path();
std::filesystem::path parts_folder();

}  // namespace wilt
