// Reading, writing and finding files. Failures are thrown as Error.
#pragma once

#include <cstdio>
#include <filesystem>
#include <string>

namespace wilt {

// "-" is standard input.
std::string read_file(const std::string& path, size_t most_bytes);

// Devices, pipes and standard output cannot be replaced, only written to.
bool is_stream(const std::string& path);

// Absolute, and with every link followed, even one to a file that does not exist yet.
std::filesystem::path real_path(const std::filesystem::path& path);

// Call before a long run, so that a bad path costs nothing. An empty path means no file.
void check_writable(const std::string& path);

// The file is replaced whole or not at all. "-" is standard output.
void write_file(const std::string& path, std::string_view content);

// Writes to standard output or standard error, at once.
void write_stream(FILE* stream, std::string_view text);

// Call first in a program. A write to a closed stream, a broken pipe or past a limit on file size
// then fails as one to a full disk does: it neither ends the program nor lands in another file.
void make_write_errors_visible();

// The running program, and the lib/wilt of its tree, which holds plugins, servers and fuzzers.
std::filesystem::path own_path();
std::filesystem::path parts_folder();

}  // namespace wilt
