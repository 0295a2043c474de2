#include "wilt/inspect/find_files.h"

#include <cstring>
#include <filesystem>
#include <fstream>
#include <set>

namespace wilt {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMagicBytes = 8;
constexpr std::string_view kWiltStart = "\x89wilt", kParquetStart = "PAR1";
constexpr std::string_view kRocksDbEnd = "\xf7\xcf\xf4\x85\xb7\x41\xe2\x88";
constexpr std::string_view kLevelDbEnd = "\x57\xfb\x80\x8b\x24\x75\x47\xdb";

FoundFile unreadable(const fs::path& path, const std::string& why) {
  return {{.path = path, .error = why}};
}

// By its bytes; or by its name, so that a damaged file is not taken for a foreign one.
std::optional<FoundFile> recognise(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) return unreadable(path, std::strerror(errno));
  std::string start(kMagicBytes, '\0'), end = start;
  file.read(start.data(), kMagicBytes);
  file.seekg(-std::streamoff{kMagicBytes}, std::ios::end).read(end.data(), kMagicBytes);

  const auto of = [&](FileFormat format) { return FoundFile{{path}, format}; };
  if (end == kRocksDbEnd) return of(FileFormat::rocksdb);
  if (end == kLevelDbEnd)
    return unreadable(path, "it is a table of LevelDB's, which wilt cannot read");
  if (start.starts_with(kWiltStart) || path.extension() == ".wilt") return of(FileFormat::wilt);
  if (path.extension() == ".sst") return of(FileFormat::rocksdb);
  if (start.starts_with(kParquetStart) || path.extension() == ".parquet")
    return of(FileFormat::parquet);
  return std::nullopt;
}

// Links to folders are not followed, so the search ends.
void search(const fs::path& folder, std::vector<FoundFile>& found) {
  std::error_code error, if_gone;
  const std::set<fs::path> entries(fs::directory_iterator(folder, error), {});
  if (error) found.push_back(unreadable(folder, error.message()));
  for (const fs::path& path : entries) {
    if (fs::is_directory(fs::symlink_status(path, if_gone))) search(path, found);
    if (!fs::is_regular_file(path, if_gone)) continue;
    if (std::optional<FoundFile> file = recognise(path)) {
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
  for (const std::string& path : paths) {
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (fs::is_directory(status)) {
      search(path, found);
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
