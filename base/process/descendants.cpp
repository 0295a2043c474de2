#include "wilt/base/process/descendants.h"

#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

namespace wilt {
namespace {

// The processes in /proc, or the threads in a process's task folder.
std::vector<pid_t> ids_in(const std::string& folder) {
  std::vector<pid_t> ids;
  DIR* const listing = opendir(folder.c_str());
  if (listing == nullptr) return ids;
  while (const dirent* entry = readdir(listing)) {
    if (const pid_t id = std::atoi(entry->d_name); id > 0) ids.push_back(id);
  }
  closedir(listing);
  return ids;
}

// See proc(5). One that has vanished reads as a zombie without a parent.
struct Stat {
  char state = 'Z';
  pid_t parent = 0;
  uint64_t user_ticks = 0, system_ticks = 0, resident_pages = 0;
};

Stat stat_of(const std::string& folder, pid_t id) {
  char line[1024] = {};
  const int file =
      open((folder + '/' + std::to_string(id) + "/stat").c_str(), O_RDONLY | O_CLOEXEC);
  const bool was_read = read(file, line, sizeof line - 1) > 0;
  close(file);
  Stat stat;
  // The name comes first, and may hold anything.
  if (const char* name_end = was_read ? std::strrchr(line, ')') : nullptr) {
    std::sscanf(name_end,
                ") %c %d %*s %*s %*s %*s %*s %*s %*s %*s %*s %" SCNu64 " %" SCNu64
                " %*s %*s %*s %*s %*s %*s %*s %*s %" SCNu64,
                &stat.state, &stat.parent, &stat.user_ticks, &stat.system_ticks,
                &stat.resident_pages);
  }
  return stat;
}

bool is_asleep(pid_t process) {
  const std::string threads = "/proc/" + std::to_string(process) + "/task";
  for (const pid_t thread : ids_in(threads)) {
    const char state = stat_of(threads, thread).state;
    if (state != 'S' && state != 'Z') return false;
  }
  return true;
}

}  // namespace

bool Descendants::includes(pid_t process) {
  if (const auto known = known_.find(process); known != known_.end()) return known->second;
  const pid_t parent = stat_of("/proc", process).parent;
  const bool descends = parent == ancestor_ || (parent != 0 && includes(parent));
  known_[process] = descends;
  return descends;
}

std::vector<pid_t> Descendants::list() {
  std::vector<pid_t> found;
  std::map<pid_t, bool> alive;  // ids are used again, so the dead are forgotten
  for (const pid_t process : ids_in("/proc")) {
    alive[process] = includes(process);
    if (alive[process]) found.push_back(process);
  }
  known_ = std::move(alive);
  return found;
}

Usage Descendants::usage() {
  const auto ticks_per_second = static_cast<double>(sysconf(_SC_CLK_TCK));
  Usage usage;
  for (const pid_t process : list()) {
    const Stat stat = stat_of("/proc", process);
    usage.resident_bytes += stat.resident_pages * getpagesize();
    usage.processor_seconds += (stat.user_ticks + stat.system_ticks) / ticks_per_second;
    usage.asleep = usage.asleep && is_asleep(process);
  }
  return usage;
}

}  // namespace wilt
