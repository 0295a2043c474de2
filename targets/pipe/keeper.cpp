// The keeper is a fork of a program that may have threads, so it makes only system calls.
#include "wilt/targets/pipe/keeper.h"

#include <csignal>

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace wilt {
namespace {

constexpr int kLifeline = 3;

// Leaves the four files open as 0 to 3, and no others.
void keep_only(KeptFiles files) {
  int from[] = {files.input, files.output, files.errors, files.lifeline};
  for (int& file : from) file = fcntl(file, F_DUPFD, kLifeline + 1);
  for (int to = 0; to <= kLifeline; ++to) dup2(from[to], to);
  closefrom(kLifeline + 1);
}

[[noreturn]] void become_shell(const char* command, const sigset_t& mask) {
  close(kLifeline);
  sigprocmask(SIG_SETMASK, &mask, nullptr);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  execl("/bin/sh", "sh", "-c", command, nullptr);
  _exit(127);
}

// Returns 0 if there is none.
pid_t first_child() {
  char list[16] = {};
  const int file = open("/proc/thread-self/children", O_RDONLY);
  const ssize_t size = read(file, list, sizeof list);
  close(file);
  pid_t child = 0;
  for (ssize_t i = 0; i < size && list[i] != ' '; ++i) child = 10 * child + (list[i] - '0');
  return child;
}

int finish(pid_t child) {
  int status = 0;
  kill(child, SIGKILL);
  waitpid(child, &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

[[noreturn]] void keep(const char* command, KeptFiles files) {
  sigset_t all, before;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, &before);  // Ctrl-C must leave the keeper to do its job
  prctl(PR_SET_CHILD_SUBREAPER, 1);         // the command's orphans become its children
  keep_only(files);
  const pid_t shell = fork();
  if (shell == 0) become_shell(command, before);
  if (shell < 0) _exit(126);
  for (int stream = 0; stream < kLifeline; ++stream) close(stream);
  for (char byte; read(kLifeline, &byte, 1) > 0;) {
  }
  const int status = finish(shell);
  while (const pid_t orphan = first_child()) finish(orphan);
  _exit(status);
}

}  // namespace

pid_t start_kept(const std::string& command, KeptFiles files) {
  const pid_t keeper = fork();
  if (keeper == 0) keep(command.c_str(), files);
  return keeper;
}

}  // namespace wilt
