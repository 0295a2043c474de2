// Measuring and limiting this process's own memory.
#pragma once

#include <cstdint>

#include <sys/resource.h>

namespace wilt {

// The most address space that the process has held, touched or not.
uint64_t peak_address_space();

// While it lives, allocations beyond `more` bytes fail at once, where they would otherwise succeed
// and take seconds to fill.
class AllocationLimit {
 public:
  explicit AllocationLimit(uint64_t more);
  AllocationLimit(const AllocationLimit&) = delete;
  ~AllocationLimit();

 private:
  rlimit before_{};
};

}  // namespace wilt
