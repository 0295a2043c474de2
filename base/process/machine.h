// What this process may really use, which in a container is less than the machine has.
#pragma once

#include <cstdint>
#include <filesystem>

namespace wilt {

struct Machine {
  unsigned cores = 1;               // by affinity and by the control group's quota
  uint64_t memory = 0;              // physical, or the control group's limit
  uint64_t memory_per_process = 0;  // the same, or less under `ulimit -v` or `ulimit -d`
};

// Reads /proc and /sys below `root`.
Machine read_machine(const std::filesystem::path& root = "/");

}  // namespace wilt
