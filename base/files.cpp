#include "wilt/base/files.h"

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <memory>

#include <fcntl.h>
#include <unistd.h>

#include "wilt/base/error.h"
#include "wilt/base/text.h"

namespace wilt {
namespace {

namespace fs = std::filesystem;
using File = std::unique_ptr<FILE, int (*)(FILE*)>;

Error unwritable(const std::string& path, int error) {
  return Error(
      fmt::format("cannot write {} ({}): choose another path", path, std::strerror(error)));
}

// Beside the file that a link points to, so that the rename keeps the link and stays on one disk.
std::string draft_of(const std::string& path) {
  return fmt::format("{}.{}.part", real_path(path).string(), getpid());
}

bool put(const std::string& path, const char* mode, std::string_view content) {
  FILE* file = std::fopen(path.c_str(), mode);
  if (file == nullptr) return false;
  const bool written = std::fwrite(content.data(), 1, content.size(), file) == content.size();
  return std::fclose(file) == 0 && written;
}

}  // namespace

std::string read_file(const std::string& path, size_t most_bytes) {
  const auto unreadable = [&] {
    return Error(fmt::format("cannot read {} ({}): check the path", path, std::strerror(errno)));
  };
  const auto too_large = [&] {
    return Error(fmt::format("{} is over the limit of {} bytes: give a part of it", path,
                             grouped(most_bytes)));
  };
  const File file(path == "-" ? fdopen(dup(0), "rb") : std::fopen(path.c_str(), "rb"), std::fclose);
  if (!file) throw unreadable();
  std::string content;
  std::error_code no_size;  // as of a pipe
  if (const uintmax_t size = fs::file_size(path, no_size); !no_size && path != "-") {
    if (size > most_bytes) throw too_large();
    content.reserve(size);
  }
  char chunk[1 << 16];
  while (const size_t size = std::fread(chunk, 1, sizeof chunk, file.get())) {
    if (content.size() + size > most_bytes) throw too_large();
    content.append(chunk, size);
  }
  if (std::ferror(file.get()) != 0) throw unreadable();
  return content;
}

bool is_stream(const std::string& path) {
  std::error_code ignored;
  return path == "-" || path.starts_with("/dev/std") || path.starts_with("/dev/fd/") ||
         fs::is_other(path, ignored);
}

fs::path real_path(const fs::path& path) {
  constexpr int kMostLinks = 40;  // as Linux follows, so that a loop ends
  std::error_code error;
  fs::path real = fs::absolute(path, error);
  for (int links = 0; links < kMostLinks && fs::is_symlink(real, error); ++links) {
    real = real.parent_path() / fs::read_symlink(real, error);
  }
  const fs::path canonical = fs::weakly_canonical(real, error);
  return error ? real : canonical;
}

void check_writable(const std::string& path) {
  if (path.empty() || is_stream(path)) return;
  if (std::error_code ignored; fs::is_directory(path, ignored)) throw unwritable(path, EISDIR);
  if (access(path.c_str(), W_OK) != 0 && errno != ENOENT) throw unwritable(path, errno);
  const std::string draft = draft_of(path);
  if (!put(draft, "wbx", "\n")) throw unwritable(path, errno);
  std::remove(draft.c_str());
}

void write_stream(FILE* stream, std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stream);
  if (std::fflush(stream) == 0 && std::ferror(stream) == 0) return;
  throw Error(fmt::format("cannot write standard {} ({})", stream == stdout ? "output" : "error",
                          std::strerror(errno)));
}

void write_file(const std::string& path, std::string_view content) {
  if (path == "-") return write_stream(stdout, content);
  if (is_stream(path)) {
    std::fflush(stdout);
    if (!put(path, "ab", content)) throw unwritable(path, errno);
    return;
  }
  const std::string draft = draft_of(path);
  if (!put(draft, "wbx", content) || std::rename(draft.c_str(), real_path(path).c_str()) != 0) {
    const int error = errno;
    std::remove(draft.c_str());
    throw unwritable(path, error);
  }
}

void make_write_errors_visible() {
  // A file that is opened takes the lowest free number. These are open the wrong way round.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
  // Unlike SIG_IGN, a handler is not passed on to the programs that this one starts.
  for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, [](int) {});
}

fs::path own_path() { return fs::read_symlink("/proc/self/exe"); }

fs::path parts_folder() {
  const fs::path folder = own_path().parent_path();
  return folder.string().ends_with("/lib/wilt") ? folder : folder.parent_path() / "lib" / "wilt";
}

}  // namespace wilt
