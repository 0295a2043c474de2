// What a check's process shows of itself to the runner, in memory that both map. It stays readable
// when the process has crashed or hangs. The target can scribble on it, so nothing in it is
// trusted.
#pragma once

#include <atomic>
#include <memory>
#include <string>

#include "wilt/base/process/descriptor.h"
#include "wilt/base/process/own_time.h"
#include "wilt/checking/check.h"

namespace wilt {

struct Watch {
  // One thread's current call into the target.
  struct alignas(64) Thread {
    std::atomic<uint64_t> calls;  // changes with every call
    std::atomic<bool> in_call;
    Operation operation;
    uint64_t work;      // the keys that the call involves
    uint64_t batch;     // the keys that it is given; 0 for a single call
    uint64_t key_size;  // of a single call's key, or kNoKey
    char key[64];
  };
  static constexpr uint64_t kNoKey = UINT64_MAX;
  static constexpr size_t kThreads = 64;

  Thread threads[kThreads];
  std::atomic<bool> opened;  // the target has been loaded, and `traits` is set
  Traits traits;
  uint64_t attempt;  // the number of the one in progress, or 0
  AttemptLimits limits;
  uint64_t memory_needed;  // the most that the requests so far can need
  bool memory_is_short;    // the process may not take that much
  bool allocation_failed;  // just before a fatal signal
  Setting setting;         // of the last filter that was created
  std::atomic<bool> operations_used[std::size(kOperations)];  // since the last attempt began
  char case_in_hand[1 << 14];

  void set_case(std::string_view description);
  std::string noted_case() const;

  // "in wilt_insert of "a"", or "between calls".
  std::string whereabouts() const;
};

// A Watch in a file in memory, which another process can map or inherit.
class SharedWatch {
 public:
  explicit SharedWatch(uint64_t memory_needed);
  ~SharedWatch();

  Descriptor file = Descriptor::in_memory();
  Watch* watch;
};

// Of the target's own time: for the least of calls, and for loading it.
inline constexpr double kHangSeconds = 10, kLoadingSeconds = 30;

class HangDetector {
 public:
  // To be called every OwnTime::kTick. `patience` gives the seconds that a thread's call may take.
  bool sees_a_hang(const Watch& watch, const Usage& usage,
                   const std::function<double(const Watch::Thread&)>& patience);

 private:
  OwnTime own_time_;
  uint64_t calls_seen_[Watch::kThreads] = {};
  double seconds_in_call_[Watch::kThreads] = {};
};

// A view of `target` that records each call in `watch`. A refusal for want of memory that the
// machine lacks is thrown as Skip.
std::unique_ptr<Target> watched(Target& target, Watch& watch);

// The outcome, with what the watch knows of its failure: the circumstances, or that the machine or
// wilt is to blame and not the filter, which makes it a skip.
Outcome in_light_of(Outcome outcome, const Watch& watch);

}  // namespace wilt
