#include "wilt/inspect/find_files.h"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <set>

#include <fcntl.h>
#include <unistd.h>

namespace wilt {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMagicBytes = 8;
constexpr std::string_view kWiltStart = "\x89wilt", kParquetStart = "PAR1";
constexpr std::string_view kRocksDbEnd = "\xf7\xcf\xf4\x85\xb7\x41\xe2\x88";
constexpr std::string_view kLevelDbEnd = "\x57\xfb\x80\x8b\x24\x75\x47\xdb";
constexpr std::string_view kOtherRocksDbEnds[] = {"\x64\x95\xbf\x63\x96\x22\x42\x82",
                                                  "\xb8\x13\x8f\x7a\xeb\x18\x34\x4f",
                                                  "\x73\x78\xf1\xc5\xd0\x89\x67\x92"};

// Only asks, and takes no lock.
bool has_open_database(const fs::path& folder) {
  const int file = open((folder / "LOCK").c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (file < 0) return false;
  struct flock lock {};
  lock.l_type = F_RDLCK;
  const bool is_locked = fcntl(file, F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
  close(file);
  return is_locked;
}

FoundFile unreadable(const fs::path& path, const std::string& why) {
  return {{.path = path, .error = why}};
}

// By its bytes; or by its name, so that a damaged file is not taken for a foreign one. In a
// database that is open, a table without its end is still being written.
std::optional<FoundFile> recognise(const fs::path& path, bool is_live = false) {
  std::ifstream file(path, std::ios::binary);
  if (!file) return unreadable(path, std::strerror(errno));
  std::string start(kMagicBytes, '\0'), end = start;
  file.read(start.data(), kMagicBytes);
  file.seekg(-std::streamoff{kMagicBytes}, std::ios::end).read(end.data(), kMagicBytes);

  const auto of = [&](FileFormat format) { return FoundFile{{path}, format}; };
  if (end == kRocksDbEnd) return of(FileFormat::rocksdb);
  if (end == kLevelDbEnd)
    return unreadable(path, "it is a table of LevelDB's, which wilt cannot read");
  if (std::count(std::begin(kOtherRocksDbEnds), std::end(kOtherRocksDbEnds), end) > 0) {
    return unreadable(path, "it is a plain or cuckoo table, and wilt reads only block-based ones");
  }
  if (start.starts_with(kWiltStart) || path.extension() == ".wilt") return of(FileFormat::wilt);
  if (path.extension() == ".sst" && !is_live) return of(FileFormat::rocksdb);
  if (start.starts_with(kParquetStart) || path.extension() == ".parquet")
    return of(FileFormat::parquet);
  return std::nullopt;
}

// Follows links, but to no folder twice.
void search(const fs::path& folder, std::set<fs::path>& seen, std::vector<FoundFile>& found) {
  std::error_code error, if_gone;
  if (!seen.insert(fs::canonical(folder, if_gone)).second) return;
  const bool is_live = has_open_database(folder);
  const std::set<fs::path> entries(fs::directory_iterator(folder, error), {});
  if (error) found.push_back(unreadable(folder, error.message()));
  for (const fs::path& path : entries) {
    if (fs::is_directory(path, if_gone)) search(path, seen, found);
    if (!fs::is_regular_file(path, if_gone)) continue;
    if (std::optional<FoundFile> file = recognise(path, is_live)) {
      file->is_from_folder = true;
      found.push_back(std::move(*file));
    }
  }
}

}  // namespace

bool FoundFile::has_left_its_folder() const {
  std::error_code error;
  return is_from_folder && !file.error.empty() && !fs::exists(file.path, error) && !error;
}

std::vector<FoundFile> find_files(const std::vector<std::string>& paths) {
  std::vector<FoundFile> found;
  std::set<fs::path> seen;
  for (const std::string& path : paths) {
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (fs::is_directory(status)) {
      search(path, seen, found);
    } else if (fs::is_regular_file(status)) {
      found.push_back(recognise(path).value_or(
          unreadable(path, "it is not a RocksDB table, a Parquet file or a filter saved by wilt")));
    } else {
      found.push_back(unreadable(path, error ? error.message() : "it is not a file or a folder"));
    }
  }
  return found;
}

}  // namespace wilt
