// Saved filters as files.
#include <cerrno>
#include <fstream>
#include <system_error>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "wilt/core/detail/format.h"

namespace wilt::detail::format {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const char* action, const fs::path& path, int error = errno) {
  throw std::system_error(error, std::generic_category(),
                          std::string("cannot ") + action + " " + path.string());
}

// Renaming onto a device would replace it, and a pipe cannot be mapped.
void require_regular(const char* action, const fs::path& path, const struct stat& status) {
  if (!S_ISREG(status.st_mode)) fail(action, path, S_ISDIR(status.st_mode) ? EISDIR : ENOTSUP);
}

class Descriptor {
 public:
  Descriptor(const fs::path& path, int flags, mode_t mode = 0)
      : number_(open(path.c_str(), flags | O_CLOEXEC, mode)) {}
  Descriptor(const Descriptor&) = delete;
  ~Descriptor() {
    if (is_open()) close(number_);
  }

  bool is_open() const { return number_ >= 0; }
  int number() const { return number_; }

  bool write_all(std::string_view bytes) const {
    while (!bytes.empty()) {
      const ssize_t count = write(number_, bytes.data(), bytes.size());
      if (count < 0 && errno != EINTR) return false;
      if (count > 0) bytes.remove_prefix(count);
    }
    return true;
  }

 private:
  int number_;
};

}  // namespace

// Writes a new file beside the old one, and renames it once it is whole on the disk.
void save_file(const Storage& storage, const Identity& identity, const fs::path& path) {
  constexpr const char* kAction = "save a filter as";
  constexpr mode_t kUsualMode = 0666, kPermissions = 0777;
  struct stat old {};
  const bool exists = stat(path.c_str(), &old) == 0;
  if (!exists && errno != ENOENT) fail(kAction, path);  // such as a loop of links
  if (exists) require_regular(kAction, path, old);
  const mode_t mode = exists ? old.st_mode & kPermissions : kUsualMode;

  // A link is kept, even if what it names is not there yet.
  fs::path target = fs::absolute(path);
  while (fs::is_symlink(target)) target = target.parent_path() / fs::read_symlink(target);
  const fs::path draft = target.parent_path() / (".wilt-" + Seed::secret().to_hex());
  const Descriptor file(draft, O_WRONLY | O_CREAT | O_EXCL, mode);
  if (!file.is_open()) fail(kAction, path);
  try {
    if (exists && fchmod(file.number(), mode) != 0) fail(kAction, path);
    save(storage, identity, [&](std::string_view piece) {
      if (!file.write_all(piece)) fail(kAction, path);
    });
    if (fsync(file.number()) != 0 || rename(draft.c_str(), target.c_str()) != 0)
      fail(kAction, path);
  } catch (...) {
    unlink(draft.c_str());
    throw;
  }
  // The save has happened, so it is no failure if the system cannot also flush the folder.
  const Descriptor folder(target.parent_path(), O_RDONLY);
  if (folder.is_open()) fsync(folder.number());
}

Storage load_file(const fs::path& path, const Identity& identity) {
  constexpr const char* kAction = "load a filter from";
  std::ifstream file(path, std::ios::binary);
  if (!file) fail(kAction, path);
  try {
    Storage storage = load(file, identity);
    if (file.peek() == std::ifstream::traits_type::eof()) return storage;
  } catch (const std::ios::failure&) {
    fail(kAction, path);
  }
  throw LoadError("the saved filter has grown: other bytes follow it");
}

Storage map_file(const fs::path& path, const Identity& identity) {
  constexpr const char* kAction = "map a filter from";
  const Descriptor file(path, O_RDONLY | O_NONBLOCK);  // opening a pipe would otherwise wait
  struct stat status {};
  if (!file.is_open() || fstat(file.number(), &status) != 0) fail(kAction, path);
  require_regular(kAction, path, status);
  const size_t size = status.st_size;
  if (size == 0) return borrow({}, identity);  // nothing can be mapped, and this says why
  void* start = mmap(nullptr, size, PROT_READ, MAP_SHARED, file.number(), 0);
  if (start == MAP_FAILED) fail(kAction, path);
  const std::shared_ptr<void> mapping(start, [size](void* bytes) { munmap(bytes, size); });
  return borrow({static_cast<const char*>(start), size}, identity, mapping);
}

}  // namespace wilt::detail::format
