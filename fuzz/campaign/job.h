// One run of the instrumented program. It ends with this object, or with this process.
#pragma once

#include <chrono>
#include <filesystem>
#include <string>
#include <vector>

#include "wilt/base/process/child.h"
#include "wilt/targets/options.h"

namespace wilt {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

// One call that takes this long is a hang, and one allocation this large is far beyond any need.
inline constexpr int kHangSeconds = 10, kMostAllocatedMiB = 512;

// For a job that only opens the target or replays one input.
inline constexpr Seconds kLongestShortJob{60};
inline constexpr double kSecondsBetweenLooks = 0.1;

// libFuzzer hands paths to a shell unquoted, so a job knows the campaign's folder by this name.
inline const std::filesystem::path kJobFolder = "/dev/fd/3";

struct FuzzTarget {
  std::string name;  // empty: wilt's own code
  TargetOptions options;
};

struct Launch {
  FuzzTarget target;
  std::filesystem::path folder = ".";
  std::string fuzzer;
  std::vector<std::string> arguments;
  bool describes = false;  // prints each input's meaning before it runs
  bool symbolizes = true;
  std::string known_stacks;  // of crashes to go on past
};

std::filesystem::path fuzzer_program();

// From the first call, SIGINT and SIGTERM only make this true.
bool is_interrupted();

class Job {
 public:
  Job(const Launch& launch, Seconds limit);

  // Gathers what has been printed. Returns whether the program has ended, or has had its time.
  bool poll(double seconds = 0);
  const std::string& wait();

  bool overran() const { return !child_.ending() && Clock::now() > deadline_; }
  const std::string& log() const { return child_.log(); }  // its standard error

 private:
  Child child_;
  std::chrono::time_point<Clock, Seconds> deadline_;
};

}  // namespace wilt
