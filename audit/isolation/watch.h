// What a check's process shows of itself to the runner, in memory that both map. It stays readable
// when the process has crashed or hangs.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>

#include "wilt/targets/target.h"

namespace wilt {

struct Watch {
  // One thread's current call into the target.
  struct alignas(64) Call {
    std::atomic<uint64_t> count;       // changes with every call
    std::atomic<int> function;         // an index into a list of names; 0 between calls
    std::atomic<float> extra_seconds;  // what a large request adds to the runner's patience
    uint64_t batch;                    // its number of keys; 0 for a single call
    uint64_t key_size;                 // of a single call's key, or kNoKey
    char key[64];

    std::string describe() const;
  };
  static constexpr uint64_t kNoKey = UINT64_MAX;

  Call calls[64];
  std::atomic<uint64_t> largest_capacity;
  std::atomic<bool> opened, remote, handed_over, timed_out;
  char trying[4096];  // Context::trying

  void set_trying(std::string_view description);
};

// A view of `target` that records each call in `watch`, and throws Skip after `seconds`.
std::unique_ptr<Target> watched(Target& target, Watch& watch, double seconds);

}  // namespace wilt
