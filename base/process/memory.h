// Measuring and limiting this process's own memory.
#pragma once

#include <cstdint>

#include <sys/resource.h>

namespace wilt {

// The most address space that the process has held, touched or not.
uint64_t peak_address_space();

// What the process has allocated now, touched or not.
uint64_t allocated_bytes();

// Far above what a few small filters need, with a language runtime that starts a few threads.
inline constexpr uint64_t kFarTooMuch = uint64_t{400} << 20;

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
