// Between this process and the program stands a reaper, a small process which adopts the program's
// orphans. It writes the program's wait status to a socket, the lifeline. When the other end of
// that closes, as it does even if this process is killed, the reaper kills all its descendants.
#include "wilt/base/process/child.h"

#include <cmath>
#include <csignal>
#include <cstring>
#include <thread>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "wilt/base/error.h"
#include "wilt/base/process/own_time.h"

namespace wilt {
namespace {

constexpr int kCannotExecute = 127;     // the exit status, as a shell gives it
constexpr int kLogPipeBytes = 1 << 20;  // so that the program runs on while nobody reads

Error cannot_start() {
  return Error(fmt::format("cannot start a process ({}): raise the limits, or lower --jobs",
                           std::strerror(errno)));
}

Ending ending_of(int wait_status) {
  if (WIFSIGNALED(wait_status)) return {.signal = WTERMSIG(wait_status)};
  return {.status = WEXITSTATUS(wait_status)};
}

// Leaves these files open as 0, 1 and so on, and no others.
void keep_only(std::vector<int> files) {
  const auto count = static_cast<int>(files.size());
  for (int& file : files) file = fcntl(file, F_DUPFD, count);
  for (int number = 0; number < count; ++number) dup2(files[number], number);
  closefrom(count);
}

[[noreturn]] void execute(Program program, const sigset_t& blocked_signals) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  sigprocmask(SIG_SETMASK, &blocked_signals, nullptr);
  for (std::string& variable : program.variables) putenv(variable.data());
  std::vector<char*> words(program.words.size() + 1);
  for (size_t i = 0; i < program.words.size(); ++i) words[i] = program.words[i].data();
  execv(words[0], words.data());
  _exit(kCannotExecute);
}

// Reaps children, and reports the program's end, until the lifeline closes.
void report_until_released(pid_t program, int lifeline, const sigset_t& signals) {
  pollfd files[] = {{lifeline, POLLIN}, {signalfd(-1, &signals, 0), POLLIN}};
  while (poll(files, 2, -1) < 0 || files[0].revents == 0) {
    std::string ignored;
    if (files[1].revents != 0) read_some(files[1].fd, ignored);
    int status = 0;
    while (const pid_t ended = std::max(0, waitpid(-1, &status, WNOHANG))) {
      if (ended == program) send(lifeline, &status, sizeof status, MSG_NOSIGNAL);
    }
  }
}

void kill_descendants() {
  while (waitpid(-1, nullptr, WNOHANG) >= 0) {
    for (const pid_t process : Descendants(getpid()).list()) kill(process, SIGKILL);
    waitpid(-1, nullptr, 0);
  }
}

// The last of `files` is the lifeline, and the others are the program's.
[[noreturn]] void become_reaper(const Program& program, const std::vector<int>& files) {
  sigset_t all, before;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, &before);
  std::signal(SIGCHLD, SIG_DFL);
  setpgid(0, 0);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  keep_only(files);
  const int lifeline = static_cast<int>(files.size()) - 1;
  fcntl(lifeline, F_SETFD, FD_CLOEXEC);
  const pid_t id = fork();
  if (id == 0) execute(program, before);
  if (id < 0) _exit(1);
  for (int file = 0; file < lifeline; ++file) close(file);
  report_until_released(id, lifeline, all);
  kill_descendants();
  _exit(0);
}

}  // namespace

Child::Child(const Program& program) : log_bytes_(program.log_bytes), reaper_(start(program)) {}

pid_t Child::start(const Program& program) {
  const Descriptor nothing(open("/dev/null", O_RDONLY | O_CLOEXEC));
  Pipe log;
  fcntl(log.reader, F_SETPIPE_SZ,
        std::min<size_t>(kLogPipeBytes, std::max<size_t>(log_bytes_, 1 << 16)));
  log_file_ = std::move(log.reader);
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) throw cannot_start();
  lifeline_ = Descriptor(ends[0]);
  const Descriptor far_end(ends[1]);

  std::vector<int> files = {program.input.value_or(nothing), program.output.value_or(log.writer),
                            log.writer};
  files.insert(files.end(), program.more_files.begin(), program.more_files.end());
  files.push_back(far_end);
  const pid_t reaper = fork();
  if (reaper == 0) become_reaper(program, files);
  if (reaper < 0) throw cannot_start();
  return reaper;
}

void Child::wait(double seconds, std::span<pollfd> others) {
  std::vector<pollfd> files(others.begin(), others.end());
  files.push_back({log_file_, POLLIN});
  files.push_back({ending_ ? -1 : int{lifeline_}, POLLIN});
  poll(files.data(), files.size(), static_cast<int>(std::ceil(1000 * seconds)));
  std::copy_n(files.begin(), others.size(), others.begin());
  const bool has_ended = files.back().revents != 0;
  if (has_ended) read_ending();
  if (has_ended || files[others.size()].revents != 0) read_log();
}

// Reads one pipeful at most, so that a flood of output cannot keep the caller here.
void Child::read_log() {
  pollfd file{log_file_, POLLIN};
  const uint64_t limit = bytes_logged_ + kLogPipeBytes;
  while (log_file_.is_open() && bytes_logged_ < limit && poll(&file, 1, 0) > 0) {
    const size_t size = read_some(log_file_, log_);
    if (size == 0) log_file_ = {};
    bytes_logged_ += size;
  }
  if (log_.size() > 2 * log_bytes_) log_.replace(log_bytes_, log_.size() - 2 * log_bytes_, " ... ");
}

// A reaper that says nothing was killed, and took the program with it.
void Child::read_ending() {
  int status = 0;
  const bool reported = read(lifeline_, &status, sizeof status) == sizeof status;
  ending_ = reported ? ending_of(status) : Ending{.signal = SIGKILL};
}

void Child::stop() {
  if (!lifeline_.is_open()) return;
  shutdown(lifeline_, SHUT_WR);  // unlike a close, this reaches copies in other threads' forks
  TEMP_FAILURE_RETRY(waitpid(reaper_, nullptr, 0));
  lifeline_ = {};
  read_log();
}

int run_in_fork(const std::function<int()>& work, const std::function<void(const Usage&)>& look,
                const std::function<int(Ending)>& ended_early) {
  void* shared = mmap(nullptr, 1, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  const pid_t id = shared == MAP_FAILED ? -1 : fork();
  if (id < 0) throw cannot_start();
  bool& finished = *static_cast<bool*>(shared);
  if (id == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    struct SetOnExit {
      bool& flag;
      ~SetOnExit() { flag = true; }
    } set_on_exit{finished};
    return work();
  }
  int status = 0;
  Descendants descendants(getpid());
  constexpr int kNapsInATick = 10;  // so that its end is soon seen
  for (int naps = 1; waitpid(id, &status, WNOHANG) == 0; ++naps) try {
      std::this_thread::sleep_for(std::chrono::duration<double>(OwnTime::kTick / kNapsInATick));
      if (naps % kNapsInATick == 0) look(descendants.usage());
    } catch (...) {
      for (const pid_t process : Descendants(id).list()) kill(process, SIGKILL);
      kill(id, SIGKILL);
      waitpid(id, nullptr, 0);
      throw;
    }
  const Ending ending = ending_of(status);
  if (ending.signal == SIGPIPE) raise(SIGPIPE);
  return ending.signal == 0 && finished ? ending.status : ended_early(ending);
}

}  // namespace wilt
