// Workloads, and interleaved timing.
#pragma once

#include <ctime>
#include <string>
#include <vector>

#include "wilt/tests/bench/subject.h"

namespace wilt::bench {

// Each key's length in bytes is drawn from this range.
struct Widths {
  size_t least, most = least;
};

// Keys to store, and a shuffled mix of stored and absent ones to ask for.
class Workload {
 public:
  Workload(uint64_t capacity, Widths widths);

  Keys stored() const { return stored_view_; }
  Keys queries() const { return queries_view_; }

  // The false-positive rate in the answers to queries(). Throws if a stored key was lost.
  double rate(const std::vector<uint8_t>& answers) const;

 private:
  KeyList stored_, queries_;
  Keys stored_view_, queries_view_;
  std::vector<bool> present_;
};

// Runs the jobs in turn, several times over, and returns each one's median time for one of `count`
// keys, in nanoseconds.
std::vector<double> median_times(const std::vector<std::function<void()>>& jobs, size_t count,
                                 int rounds = 15, clockid_t clock = CLOCK_THREAD_CPUTIME_ID);

}  // namespace wilt::bench
