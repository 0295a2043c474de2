#include "wilt/base/process/memory.h"

#include <algorithm>
#include <fstream>
#include <string>

namespace wilt {
namespace {

uint64_t status_bytes(std::string_view field) {
  std::ifstream status("/proc/self/status");
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with(field)) return 1024 * std::stoull(line.substr(field.size()));
  }
  return 0;
}

}  // namespace

uint64_t peak_address_space() { return status_bytes("VmPeak:"); }

uint64_t allocated_bytes() { return status_bytes("VmData:"); }

AllocationLimit::AllocationLimit(uint64_t more) {
  getrlimit(RLIMIT_DATA, &before_);
  const rlimit lower{std::min<rlim_t>(allocated_bytes() + more, before_.rlim_cur),
                     before_.rlim_max};
  setrlimit(RLIMIT_DATA, &lower);
}

AllocationLimit::~AllocationLimit() { setrlimit(RLIMIT_DATA, &before_); }

}  // namespace wilt
