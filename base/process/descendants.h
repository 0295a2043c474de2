// What a process's descendants use, as /proc shows it.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include <sys/types.h>

namespace wilt {

struct Usage {
  uint64_t resident_bytes = 0;
  double processor_seconds = 0;
  bool asleep = true;  // no thread is running, ready to run, paused, or waiting for a disk
};

class Descendants {
 public:
  explicit Descendants(pid_t ancestor) : ancestor_(ancestor) {}

  std::vector<pid_t> list();
  Usage usage();

 private:
  bool includes(pid_t process);

  pid_t ancestor_;
  std::map<pid_t, bool> known_;  // spares reading every process of the machine each time
};

}  // namespace wilt
