#include "wilt/inspect/reader.h"

#include <utility>

#include <unistd.h>

#include "wilt/base/clock.h"
#include "wilt/base/error.h"
#include "wilt/base/files.h"
#include "wilt/base/process/child.h"
#include "wilt/core/detail/words.h"
#include "wilt/inspect/readers/records.h"

namespace wilt {
namespace {

constexpr double kSecondsOfSilence = 120;  // far more than a slow disk needs for one filter
constexpr double kSecondsBetweenLooks = 0.1;

Descriptor list_of_paths(std::span<InspectedFile* const> files) {
  Descriptor list = Descriptor::in_memory();
  for (const InspectedFile* file : files) append_to(list, file->path + '\0');
  lseek(list, 0, SEEK_SET);
  return list;
}

class ReaderProcess {
 public:
  ReaderProcess(const Reader& reader, std::span<InspectedFile* const> files)
      : reader_(reader),
        paths_(list_of_paths(files)),
        child_({.words = {parts_folder() / reader.program},
                .input = paths_,
                .output = records_.writer}) {
    records_.writer = {};
  }

  // The next of its files. Throws if the process is of no further use.
  void read(InspectedFile& file) {
    for (StoredFilter stored;;) {
      const auto record = load_word<ReaderRecord>(take(sizeof(ReaderRecord)).data());
      std::string bytes = take(record.size);
      if (record.kind == ReaderRecord::end_of_file) {
        file.error = bytes.substr(0, bytes.find_last_not_of(" \n") + 1);
        return;
      }
      if (record.kind == ReaderRecord::part) {
        stored.parts.push_back(std::move(bytes));
        continue;
      }
      stored.most_keys = record.most_keys;
      file.filters.push_back(reader_.judge(std::exchange(stored, {})));
      file.filters.back().name = bytes.empty() ? file.path : file.path + ": " + bytes;
    }
  }

 private:
  std::string take(size_t size) {
    while (input_.size() < size) await_more();
    std::string rest = input_.substr(size);
    input_.resize(size);
    return std::exchange(input_, std::move(rest));
  }

  void await_more() {
    for (const double start = seconds_now(); seconds_now() < start + kSecondsOfSilence;) {
      pollfd output[] = {{records_.reader, POLLIN}};
      child_.wait(kSecondsBetweenLooks, output);
      if (output[0].revents != 0 && read_some(records_.reader, input_) > 0) return;
      if (output[0].revents == 0 || !child_.ending()) continue;
      child_.stop();
      throw Error(fmt::format("{} {} on it: {}", reader_.program, describe(*child_.ending()),
                              child_.log().empty() ? "it may be damaged" : child_.log()));
    }
    throw Error(fmt::format("{} made no progress on it: it may be damaged", reader_.program));
  }

  const Reader& reader_;
  Descriptor paths_;
  Pipe records_;
  Child child_;
  std::string input_;
};

}  // namespace

void read_files(const Reader& reader, std::span<InspectedFile* const> files) {
  std::optional<ReaderProcess> process;
  for (size_t i = 0; i < files.size(); ++i) {
    try {
      if (!std::filesystem::exists(parts_folder() / reader.program)) {
        throw Error(fmt::format("this wilt was built without its reader: {}", reader.how_to_get));
      }
      if (!process) process.emplace(reader, files.subspan(i));
      process->read(*files[i]);
    } catch (const std::exception& error) {
      files[i]->error = error.what();
      process.reset();
    }
  }
}

}  // namespace wilt
