#include "wilt/core/detail/parallel.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

#include <sched.h>

namespace wilt {

unsigned core_count() {
#ifdef __linux__  // where a process may be confined to some of the cores
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
  return std::max(1U, std::thread::hardware_concurrency());
}

void for_each_index(size_t count, unsigned workers,
                    const std::function<void(size_t, unsigned)>& work) {
  std::atomic<size_t> next = 0;
  const auto drain = [&](unsigned worker) {
    try {
      for (size_t index = next++; index < count; index = next++) work(index, worker);
    } catch (...) {
      next = count;
      throw;
    }
  };
  std::vector<std::future<void>> others;
  for (unsigned worker = 1; worker < workers && worker < count; ++worker) {
    others.push_back(std::async(std::launch::async, drain, worker));
  }
  drain(0);
  for (auto& other : others) other.get();
}

}  // namespace wilt
