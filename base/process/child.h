// Running another program so that none of its processes outlives this one, however this one ends.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <poll.h>

#include "wilt/base/process/descendants.h"
#include "wilt/base/process/descriptor.h"
#include "wilt/base/process/ending.h"

namespace wilt {

struct Program {
  std::vector<std::string> words;      // its path, and its arguments
  std::vector<std::string> variables;  // NAME=VALUE, added to the environment
  std::optional<int> input;            // otherwise it reads nothing
  std::optional<int> output;           // otherwise it joins standard error, in the log
  std::vector<int> more_files;         // become descriptors 3, 4 and so on
  size_t log_bytes = 500;              // that are kept from each end of the log
};

// The program is out of reach of Ctrl-C, so that a signal meant for wilt is not taken for a crash.
class Child {
 public:
  // Throws Error if it cannot start.
  explicit Child(const Program& program);
  Child(const Child&) = delete;
  ~Child() { stop(); }

  // Gathers the log for up to `seconds`. Returns sooner if there is more of it, if the program
  // ends, or if one of `others` is ready.
  void wait(double seconds, std::span<pollfd> others = {});

  // Kills the program and all that it started.
  void stop();

  const std::optional<Ending>& ending() const { return ending_; }
  Usage usage() { return descendants_.usage(); }
  const std::string& log() const { return log_; }
  uint64_t bytes_logged() const { return bytes_logged_; }

 private:
  pid_t start(const Program& program);
  void read_log();
  void read_ending();

  size_t log_bytes_;
  Descriptor log_file_;
  Descriptor lifeline_;  // a socket to the reaper, which is described in child.cpp
  pid_t reaper_;
  Descendants descendants_{reaper_};
  std::string log_;
  uint64_t bytes_logged_ = 0;
  std::optional<Ending> ending_;
};

// For work that shares this program's terminal, and may crash. Does it in a fork, which must then
// end with the result as its exit status. Here, returns that status, or calls `ended_early`.
// Meanwhile it calls `look` every OwnTime::kTick, and kills the fork if that throws.
int run_in_fork(const std::function<int()>& work, const std::function<void(const Usage&)>& look,
                const std::function<int(Ending)>& ended_early);

}  // namespace wilt
