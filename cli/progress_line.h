// Progress, on standard error. A terminal gets one line that changes, and a log a new one every ten
// seconds.
#pragma once

#include <mutex>
#include <string>
#include <thread>

namespace wilt {

class ProgressLine {
 public:
  ~ProgressLine();
  void show(const std::string& text, double seconds);

 private:
  double last_logged_ = 0;
};

// Shows the latest stage of some work, and the time so far, from a thread of its own.
class StageLine {
 public:
  StageLine();
  void set(const std::string& stage);

 private:
  std::mutex mutex_;
  std::string stage_;
  std::jthread thread_;
};

}  // namespace wilt
