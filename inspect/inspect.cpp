#include "wilt/inspect/inspect.h"

#include <algorithm>

#include "wilt/inspect/find_files.h"
#include "wilt/inspect/judge.h"
#include "wilt/inspect/reader.h"
#include "wilt/inspect/rocksdb_filter.h"

namespace wilt {
namespace {

const Reader kRocksDbReader{"rocksdb_reader", "apt install librocksdb-dev, and build wilt again",
                            judge_rocksdb_filter};
const Reader kParquetReader{
    "parquet_reader",
    "install conda-forge's libparquet, and build wilt with -DWILT_CONDA_PREFIX=PREFIX",
    judge_parquet_filter};

std::vector<InspectedFile*> files_of(FileFormat format, std::vector<FoundFile>& found) {
  std::vector<InspectedFile*> files;
  for (FoundFile& one : found) {
    if (one.format == format) files.push_back(&one.file);
  }
  return files;
}

void read_saved_filter(InspectedFile& file) try {
  file.filters.push_back(judge_saved_filter(file.path));
  file.filters.back().name = file.path;
} catch (const std::exception& error) {
  file.error = error.what();
}

}  // namespace

std::vector<const InspectedFilter*> Inspection::filters() const {
  std::vector<const InspectedFilter*> all;
  for (const InspectedFile& file : files) {
    for (const InspectedFilter& filter : file.filters) all.push_back(&filter);
  }
  return all;
}

std::vector<const InspectedFilter*> Inspection::flagged() const {
  std::vector<const InspectedFilter*> found = filters();
  std::erase_if(found, [this](const InspectedFilter* filter) { return !is_flagged(*filter); });
  std::stable_sort(found.begin(), found.end(), [](auto a, auto b) { return a->rate > b->rate; });
  return found;
}

std::vector<const InspectedFile*> Inspection::unread() const {
  std::vector<const InspectedFile*> found;
  for (const InspectedFile& file : files) {
    if (!file.error.empty()) found.push_back(&file);
  }
  return found;
}

Inspection inspect(const std::vector<std::string>& paths, std::optional<double> most_rate) {
  std::vector<FoundFile> found = find_files(paths);
  read_files(kRocksDbReader, files_of(FileFormat::rocksdb, found));
  read_files(kParquetReader, files_of(FileFormat::parquet, found));
  for (InspectedFile* file : files_of(FileFormat::wilt, found)) read_saved_filter(*file);
  Inspection inspection{.most_rate = most_rate};
  for (FoundFile& one : found) {
    if (!one.has_left_its_folder()) inspection.files.push_back(std::move(one.file));
  }
  return inspection;
}

}  // namespace wilt
