#include "wilt/fuzz/campaign/job.h"

#include <csignal>
#include <cstring>
#include <thread>

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "wilt/base/errors.h"
#include "wilt/base/files.h"
#include "wilt/base/text.h"
#include "wilt/fuzz/markers.h"
#include "wilt/targets/pipe/keeper.h"

namespace wilt {
namespace {

constexpr size_t kKeptLog = 1 << 20;

volatile std::sig_atomic_t interrupted = 0;

// The contract says nothing of leaks. A plugin may bring instrumented copies of wilt's headers.
std::string command_of(const Launch& launch) {
  const std::string sanitizers = fmt::format(
      "detect_leaks=0:detect_odr_violation=0:handle_abort=1:handle_sigill=1:allow_addr2line=1:"
      "color=never:quarantine_size_mb=32:max_allocation_size_mb={}:symbolize={:d}",
      kMostAllocatedMiB, launch.symbolizes);
  std::vector<std::string> words = {"exec",
                                    "env",
                                    "ASAN_OPTIONS=" + sanitizers,
                                    "UBSAN_OPTIONS=halt_on_error=1:print_stacktrace=1",
                                    fmt::format("{}={}", kFuzzerVariable, launch.fuzzer),
                                    fmt::format("{}={}", kTargetVariable, launch.target)};
  if (launch.describes) words.push_back(fmt::format("{}=1", kDescribeVariable));
  words.insert(words.end(), {"/dev/fd/8/fuzzer", fmt::format("-timeout={}", kHangSeconds),

                             "-rss_limit_mb=3072", "-detect_leaks=0", "-max_len=1048576"});
  words.insert(words.end(), launch.arguments.begin(), launch.arguments.end());
  return fmt::format("{} 7<{} 8<{}", shell_command(words), shell_command({launch.folder}),
                     shell_command({parts_folder()}));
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

Job::Job(const Launch& launch, Seconds limit) : deadline_(Clock::now() + limit) {
  const std::string command = command_of(launch);
  int errors[2], lifeline[2];
  const int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
  if (pipe2(errors, O_CLOEXEC) != 0 || pipe2(lifeline, O_CLOEXEC) != 0 ||
      (keeper_ = start_kept(command, {nothing, nothing, errors[1], lifeline[0]})) < 0) {
    throw Error(fmt::format("cannot start a fuzzer ({}): lower --jobs", std::strerror(errno)));
  }
  for (const int file : {nothing, errors[1], lifeline[0]}) close(file);
  errors_ = errors[0];
  lifeline_ = lifeline[1];
  fcntl(errors_, F_SETFL, O_NONBLOCK);
  fcntl(errors_, F_SETPIPE_SZ, kKeptLog);  // so that it runs on while a finding is examined
}

Job::~Job() {
  close(lifeline_);
  waitpid(keeper_, nullptr, 0);
  close(errors_);
}

bool Job::poll() {
  char chunk[1 << 16];
  ssize_t size = 0;
  while (log_.size() < 2 * kKeptLog && (size = read(errors_, chunk, sizeof chunk)) > 0) {
    log_.append(chunk, size);
  }
  if (log_.size() > kKeptLog) log_.erase(0, log_.size() - kKeptLog / 2);
  ended_ = size == 0;
  return ended_ || overran();
}

const std::string& Job::wait() {
  while (!poll() && !is_interrupted()) std::this_thread::sleep_for(std::chrono::milliseconds(5));
  return log_;
}

}  // namespace wilt
