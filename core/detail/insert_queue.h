// Single inserts, kept back until they make a batch, whose waits for memory overlap.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <span>

namespace wilt::detail {

// Whoever reads the filter drains its queue first, so no caller can tell that an insert waited.
class InsertQueue {
 public:
  static constexpr size_t kLength = 256;

  // Returns false if the caller is to make the insert at once. It must not overlap any other call.
  bool push(uint64_t hash) {
    if (direct_inserts_ > 0) {
      --direct_inserts_;
      return false;
    }
    const size_t count = count_.load(std::memory_order_relaxed);
    hashes_[count] = hash;
    count_.store(count + 1, std::memory_order_relaxed);
    return true;
  }

  bool is_full() const { return count_.load(std::memory_order_relaxed) == kLength; }
  bool is_empty() const { return count_.load(std::memory_order_acquire) == 0; }

  // Readers may come here at once. One makes the inserts, and the others wait for it.
  template <class Insert>
  void drain(const Insert& insert) {
    const std::lock_guard lock(mutex_);
    if (is_empty()) return;
    insert(std::span<const uint64_t>(hashes_.data(), count_));
    if (count_ < kShortRun) direct_inserts_ = kDirectInserts;
    count_.store(0, std::memory_order_release);
  }

 private:
  // Inserts that alternate with lookups gain nothing by waiting, and so stop for a while.
  static constexpr size_t kShortRun = 16, kDirectInserts = 1024;

  std::atomic<size_t> count_ = 0;
  size_t direct_inserts_ = 0;
  std::mutex mutex_;
  std::array<uint64_t, kLength> hashes_;
};

}  // namespace wilt::detail
