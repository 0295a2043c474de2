// Starting, observing and ending a check's process.
#pragma once

#include <array>
#include <csignal>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <sys/types.h>

namespace wilt {

class File {
 public:
  explicit File(int descriptor);  // throws Error if it is negative
  File(const File&) = delete;
  ~File() { close(); }

  static File in_memory();
  void close();
  operator int() const { return descriptor_; }

 private:
  int descriptor_;
};

// A fresh execution of this program, in a process group of its own. The group is killed when this
// object ends, and when this process does, by whatever signal.
class Process {
 public:
  // `files` become descriptors 3, 4 and so on, and the lifeline follows them.
  Process(const std::string& variable, std::vector<int> files);
  Process(const Process&) = delete;
  ~Process();

  // Gathers output for up to `seconds`. Returns how the process ended, once it has.
  std::optional<siginfo_t> wait(double seconds);

  // Resident bytes: its own, and those of the rest of its group, which are slower to count.
  uint64_t memory() const;
  uint64_t memory_of_others() const;

  // How long its main thread has been ready to run, and kept waiting by other work.
  double seconds_kept_waiting() const;

  uint64_t output_size() const { return output_size_; }
  const std::string& last_output() const { return last_output_; }

 private:
  struct Pipe {
    explicit Pipe(std::array<int, 2> ends = open()) : reader(ends[0]), writer(ends[1]) {}
    static std::array<int, 2> open();
    File reader, writer;
  };

  bool read_output();

  Pipe output_, lifeline_;
  pid_t id_ = 0;
  uint64_t output_size_ = 0;
  std::string last_output_;
};

// "crashed (Aborted)", or "exited with status 1".
std::string describe(const siginfo_t& ending);

// Returns in two processes: in a fork, which does `work` and must then end; and here, with that
// one's exit status. Throws Error if the fork ends during `work`. Call it before loading a target.
int outlive(const std::function<int()>& work);

}  // namespace wilt
