// One run of the instrumented program. It ends with this object, or with this process.
#pragma once

#include <chrono>
#include <filesystem>
#include <string>
#include <vector>

#include <sys/types.h>

namespace wilt {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

// One call that takes this long is a hang, and one allocation this large is far beyond any need.
inline constexpr int kHangSeconds = 10, kMostAllocatedMiB = 512;

// libFuzzer hands paths to a shell unquoted, so a job knows the campaign's folder by this name.
inline const std::filesystem::path kJobFolder = "/dev/fd/7";

struct Launch {
  std::string target;  // empty: wilt's own code
  std::filesystem::path folder = ".";
  std::string fuzzer;
  std::vector<std::string> arguments;
  bool describes = false;  // prints each input's meaning before it runs
  bool symbolizes = true;
};

std::filesystem::path fuzzer_program();

// From the first call, SIGINT and SIGTERM only make this true.
bool is_interrupted();

class Job {
 public:
  Job(const Launch& launch, Seconds limit);
  Job(const Job&) = delete;
  ~Job();

  // Gathers what has been printed. Returns whether the program has ended, or has had its time.
  bool poll();
  const std::string& wait();

  bool overran() const { return !ended_ && Clock::now() > deadline_; }
  const std::string& log() const { return log_; }  // the end of its standard error

 private:
  int errors_, lifeline_;
  pid_t keeper_;
  std::chrono::time_point<Clock, Seconds> deadline_;
  bool ended_ = false;
  std::string log_;
};

}  // namespace wilt
