#include "wilt/audit/process.h"

#include <csignal>
#include <cstring>
#include <filesystem>
#include <fstream>

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "wilt/base/errors.h"

namespace wilt {
namespace {

constexpr size_t kKeptOutput = 1000;

Error cannot_start(int error) {
  return Error(fmt::format(
      "cannot start a check ({}): raise the limits on processes and files, or lower --jobs",
      std::strerror(error)));
}

uint64_t resident_bytes(pid_t id) {
  uint64_t mapped = 0, resident = 0;
  std::ifstream(fmt::format("/proc/{}/statm", id)) >> mapped >> resident;
  return resident * getpagesize();
}

}  // namespace

// Kept above the numbers that a child's files get, so that setting up one overwrites no other.
File::File(int descriptor) : descriptor_(fcntl(descriptor, F_DUPFD_CLOEXEC, 16)) {
  if (descriptor_ < 0) throw cannot_start(EMFILE);
  ::close(descriptor);
}

File File::in_memory() { return File(memfd_create("wilt", MFD_CLOEXEC)); }

void File::close() {
  if (descriptor_ >= 0) ::close(descriptor_);
  descriptor_ = -1;
}

std::array<int, 2> Process::Pipe::open() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw cannot_start(errno);
  return ends;
}

Process::Process(const std::string& variable, std::vector<int> files) {
  files.insert(files.begin(), 2, output_.writer);
  files.push_back(lifeline_.reader);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  for (size_t i = 0; i < files.size(); ++i)
    posix_spawn_file_actions_adddup2(&actions, files[i], 1 + i);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

  std::string name = "wilt", assignment = variable;
  std::vector<char*> environment{assignment.data()};
  for (char** entry = environ; *entry != nullptr; ++entry) environment.push_back(*entry);
  environment.push_back(nullptr);
  char* arguments[] = {name.data(), nullptr};
  const int error =
      posix_spawn(&id_, "/proc/self/exe", &actions, &attributes, arguments, environment.data());
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) throw cannot_start(error);

  // When the lifeline's writing end closes, the kernel itself sends the group SIGKILL.
  fcntl(lifeline_.reader, F_SETOWN, -id_);
  fcntl(lifeline_.reader, F_SETSIG, SIGKILL);
  fcntl(lifeline_.reader, F_SETFL, O_ASYNC);
  fcntl(output_.reader, F_SETFL, O_NONBLOCK);
  output_.writer.close();
}

Process::~Process() {
  kill(-id_, SIGKILL);
  kill(id_, SIGKILL);  // in case it left the group
  waitpid(id_, nullptr, 0);
}

bool Process::read_output() {
  char chunk[1 << 16];
  const ssize_t size = read(output_.reader, chunk, sizeof chunk);
  if (size == 0) output_.reader.close();
  if (size <= 0) return false;
  output_size_ += size;
  last_output_.append(chunk, size);
  if (last_output_.size() > kKeptOutput) last_output_.erase(0, last_output_.size() - kKeptOutput);
  return true;
}

std::optional<siginfo_t> Process::wait(double seconds) {
  // The end of the output is nearly always the end of the process.
  pollfd output{output_.reader, POLLIN};
  poll(&output, 1, output.fd < 0 ? 1 : static_cast<int>(1000 * seconds));
  // Reaping is left to the destructor, so that the id is not reused before the group is killed.
  siginfo_t ending{};
  waitid(P_PID, id_, &ending, WEXITED | WNOHANG | WNOWAIT);
  for (int i = 0; i < 16 && read_output();) ++i;
  return ending.si_pid == 0 ? std::nullopt : std::optional(ending);
}

double Process::seconds_kept_waiting() const {
  uint64_t running = 0, waiting = 0;
  std::ifstream(fmt::format("/proc/{}/schedstat", id_)) >> running >> waiting;
  return waiting * 1e-9;
}

uint64_t Process::memory() const { return resident_bytes(id_); }

uint64_t Process::memory_of_others() const {
  uint64_t total = 0;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/proc", ignored)) {
    const pid_t id = std::atoi(entry.path().filename().c_str());
    if (id > 0 && id != id_ && getpgid(id) == id_) total += resident_bytes(id);
  }
  return total;
}

std::string describe(const siginfo_t& ending) {
  if (ending.si_code == CLD_EXITED) return fmt::format("exited with status {}", ending.si_status);
  return fmt::format("crashed ({})", strsignal(ending.si_status));
}

int outlive(const std::function<int()>& work) {
  void* shared = mmap(nullptr, 1, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  const pid_t id = shared == MAP_FAILED ? -1 : fork();
  if (id < 0) throw cannot_start(errno);
  bool& finished = *static_cast<bool*>(shared);
  if (id == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    struct Mark {
      bool& flag;
      ~Mark() { flag = true; }
    } mark{finished};
    return work();
  }
  siginfo_t ending{};
  waitid(P_PID, id, &ending, WEXITED);
  if (ending.si_code == CLD_EXITED && finished) return ending.si_status;
  if (ending.si_code == CLD_KILLED && ending.si_status == SIGPIPE) raise(SIGPIPE);
  throw Error(fmt::format("the target {}: `wilt audit` shows where", describe(ending)));
}

}  // namespace wilt
