// Measuring and limiting this process's own memory.
#pragma once

#include <cstdint>

#include <sys/resource.h>

namespace wilt {

inline constexpr uint64_t kMebibyte = uint64_t{1} << 20, kGibibyte = uint64_t{1} << 30;

// Far above what a few small filters need, with a language runtime that starts a few threads.
inline constexpr uint64_t kFarTooMuchMemory = 400 * kMebibyte;

// In bytes, touched or not.
struct OwnMemory {
  uint64_t allocated = 0;  // private and writable
  uint64_t address_space = 0, peak_address_space = 0;
};
OwnMemory own_memory();

// The bytes that malloc has given out and not had back.
uint64_t heap_in_use();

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
