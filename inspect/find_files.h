// Finding the files to inspect, and telling their formats.
#pragma once

#include "wilt/inspect/inspect.h"

namespace wilt {

enum class FileFormat { unreadable, rocksdb, parquet, wilt };

struct FoundFile {
  InspectedFile file;  // with the error, if it is unreadable
  FileFormat format = FileFormat::unreadable;
  bool is_from_folder = false;

  // A live database deletes files at any time, and that is no error.
  bool has_left_its_folder() const;
};

// In the order of the paths, and within a folder by name. A folder's files of other formats are
// passed over.
std::vector<FoundFile> find_files(const std::vector<std::string>& paths);

}  // namespace wilt
