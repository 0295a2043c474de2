#include "wilt/tests/bench/timing.h"

#include <algorithm>
#include <stdexcept>

#include "wilt/base/random.h"

namespace wilt::bench {
namespace {

void add_key(KeyList& keys, uint64_t number, Widths widths) {
  Random random(number);
  keys.push_back(random.bytes(random.between(widths.least, widths.most)));
}

double nanoseconds(clockid_t clock) {
  timespec now;
  clock_gettime(clock, &now);
  return now.tv_sec * 1e9 + now.tv_nsec;
}

}  // namespace

Workload::Workload(uint64_t capacity, Widths widths) {
  for (uint64_t number = 0; number < capacity; ++number) add_key(stored_, number, widths);
  // Too many for the branch predictor to learn, or for the cache to keep a large filter's lines.
  Random random(1);
  present_.resize(std::min<uint64_t>(2 * capacity, 1 << 22));
  for (size_t i = 0; i < present_.size(); ++i) {
    present_[i] = random.below(2) == 0;
    add_key(queries_, present_[i] ? random.below(capacity) : capacity + i, widths);
  }
  stored_view_ = stored_.view().simplified();
  queries_view_ = queries_.view().simplified();
}

double Workload::rate(const std::vector<uint8_t>& answers) const {
  double absent = 0, hits = 0;
  for (size_t i = 0; i < present_.size(); ++i) {
    if (present_[i] && answers[i] == 0) throw std::logic_error("a filter lost a key");
    absent += !present_[i];
    hits += !present_[i] && answers[i] != 0;
  }
  return hits / absent;
}

std::vector<double> median_times(const std::vector<std::function<void()>>& jobs, size_t count,
                                 int rounds, clockid_t clock) {
  std::vector<std::vector<double>> times(jobs.size());
  for (int round = 0; round < rounds; ++round) {
    for (size_t job = 0; job < jobs.size(); ++job) {
      const double start = nanoseconds(clock);
      jobs[job]();
      times[job].push_back((nanoseconds(clock) - start) / count);
    }
  }
  std::vector<double> medians;
  for (std::vector<double>& each : times) {
    std::sort(each.begin(), each.end());
    medians.push_back(each[each.size() / 2]);
  }
  return medians;
}

}  // namespace wilt::bench
