#include "wilt/base/process/memory.h"

#include <algorithm>
#include <fstream>
#include <string>

#include <malloc.h>

namespace wilt {

OwnMemory own_memory() {
  OwnMemory memory;
  std::ifstream status("/proc/self/status");
  for (std::string line; std::getline(status, line);) {
    const auto read = [&](std::string_view field, uint64_t& bytes) {
      if (line.starts_with(field)) bytes = 1024 * std::stoull(line.substr(field.size()));
    };
    read("VmData:", memory.allocated);
    read("VmSize:", memory.address_space);
    read("VmPeak:", memory.peak_address_space);
  }
  return memory;
}

uint64_t heap_in_use() {
  const struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

AllocationLimit::AllocationLimit(uint64_t more) {
  getrlimit(RLIMIT_DATA, &before_);
  const rlimit lower{std::min<rlim_t>(own_memory().allocated + more, before_.rlim_cur),
                     before_.rlim_max};
  setrlimit(RLIMIT_DATA, &lower);
}

AllocationLimit::~AllocationLimit() { setrlimit(RLIMIT_DATA, &before_); }

}  // namespace wilt
