#include "wilt/fuzz/campaign/job.h"

#include <csignal>

#include <fcntl.h>

#include "wilt/base/files.h"
#include "wilt/base/text.h"
#include "wilt/fuzz/markers.h"

namespace wilt {
namespace {

constexpr size_t kKeptLogBytes = 1 << 19;  // at each end

volatile std::sig_atomic_t interrupted = 0;

// The contract says nothing of leaks. A plugin may bring instrumented copies of wilt's headers.
std::vector<std::string> variables_of(const Launch& launch) {
  std::vector<std::string> variables = {
      fmt::format(
          "ASAN_OPTIONS=detect_leaks=0:detect_odr_violation=0:handle_abort=1:handle_sigill=1:"
          "allow_addr2line=1:color=never:quarantine_size_mb=32:max_allocation_size_mb={}:"
          "symbolize={:d}",
          kMostAllocatedMiB, launch.symbolizes),
      "UBSAN_OPTIONS=halt_on_error=1:print_stacktrace=1",
      fmt::format("{}={}", kKnownStacksVariable, launch.known_stacks),
      fmt::format("{}={}", kFuzzerVariable, launch.fuzzer),
      fmt::format("{}={}", kTargetVariable, launch.target.name),
      fmt::format("{}={}", kOptionsVariable, fmt::join(launch.target.options, "\n"))};
  if (launch.describes) variables.push_back(fmt::format("{}=1", kDescribeVariable));
  return variables;
}

// Descriptor 3 is kJobFolder, and 4 is the fuzzer's own folder, for the same reason.
Child start(const Launch& launch) {
  const Descriptor nothing(open("/dev/null", O_WRONLY | O_CLOEXEC)),
      folder(open(launch.folder.c_str(), O_PATH | O_CLOEXEC)),
      parts(open(parts_folder().c_str(), O_PATH | O_CLOEXEC));
  std::vector<std::string> words = {"/dev/fd/4/fuzzer", fmt::format("-timeout={}", kHangSeconds),
                                    "-rss_limit_mb=3072", "-detect_leaks=0", "-max_len=1048576"};
  words.insert(words.end(), launch.arguments.begin(), launch.arguments.end());
  return Child({.words = words,
                .variables = variables_of(launch),
                .output = nothing,
                .more_files = {folder, parts},
                .log_bytes = kKeptLogBytes});
}

}  // namespace

std::filesystem::path fuzzer_program() { return parts_folder() / "fuzzer"; }

bool is_interrupted() {
  [[maybe_unused]] static const bool handled = [] {
    for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, [](int) { interrupted = 1; });
    return true;
  }();
  return interrupted != 0;
}

Job::Job(const Launch& launch, Seconds limit)
    : child_(start(launch)), deadline_(Clock::now() + limit) {}

bool Job::poll(double seconds) {
  child_.wait(seconds);
  return child_.ending() || overran();
}

const std::string& Job::wait() {
  while (!poll(kSecondsBetweenLooks) && !is_interrupted()) continue;
  return log();
}

}  // namespace wilt
