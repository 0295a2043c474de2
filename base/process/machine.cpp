#include "wilt/base/process/machine.h"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <string>
#include <vector>

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

namespace wilt {
namespace {

namespace fs = std::filesystem;

// The folders of this process's control groups and of their ancestors, whose limits all apply.
// A line of /proc/self/cgroup is "4:memory:/path" in version 1, and "0::/path" in version 2.
std::vector<fs::path> control_groups(const fs::path& root) {
  std::vector<fs::path> folders;
  std::ifstream list(root / "proc/self/cgroup");
  std::string number, controllers, path;
  while (std::getline(list, number, ':') && std::getline(list, controllers, ':') &&
         std::getline(list, path)) {
    folders.push_back(root / "sys/fs/cgroup" / controllers);
    for (const fs::path& part : fs::path(path).relative_path()) {
      folders.push_back(folders.back() / part);
    }
  }
  return folders;
}

// The file's number at that position. "max", -1 and a missing file all mean no limit.
double limit_in(const fs::path& file, int position = 0) {
  std::ifstream numbers(file);
  double number = 0;
  for (int i = 0; i <= position; ++i) numbers >> number;
  return numbers && number > 0 ? number : INFINITY;
}

double cores_of(double quota, double period) {
  return std::isfinite(quota) && std::isfinite(period) ? std::ceil(quota / period) : INFINITY;
}

}  // namespace

Machine read_machine(const fs::path& root) {
  cpu_set_t allowed;
  double cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
  double memory = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * getpagesize();
  for (const fs::path& group : control_groups(root)) {
    memory = std::min(
        {memory, limit_in(group / "memory.max"), limit_in(group / "memory.limit_in_bytes")});
    cores = std::min(
        {cores, cores_of(limit_in(group / "cpu.max"), limit_in(group / "cpu.max", 1)),
         cores_of(limit_in(group / "cpu.cfs_quota_us"), limit_in(group / "cpu.cfs_period_us"))});
  }
  Machine machine{static_cast<unsigned>(cores), static_cast<uint64_t>(memory),
                  static_cast<uint64_t>(memory)};
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit limit{};
    getrlimit(resource, &limit);
    machine.memory_per_process = std::min<uint64_t>(machine.memory_per_process, limit.rlim_cur);
  }
  return machine;
}

}  // namespace wilt
