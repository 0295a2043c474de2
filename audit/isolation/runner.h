// Runs each check in a fresh process, and turns whatever becomes of that process into an outcome.
#pragma once

#include <string>

#include "wilt/audit/isolation/messages.h"
#include "wilt/base/process/descriptor.h"

namespace wilt {

// May be used from several threads. This program, started again, must call serve_check.
class Runner {
 public:
  // Opens the target once, to learn its traits and its speed. Throws Error if that fails. `common`
  // has what all tasks share. A `time_limit` is in seconds for each check.
  Runner(std::string target, Task common, std::optional<double> time_limit);

  const Traits& traits() const { return traits_; }
  void set_user_keys(const KeyList& keys);

  Outcome run(const Check& check) const;

  // Whether two filters with one seed give the same answers, in different processes.
  bool follows_its_seed() const;

 private:
  class Process;
  Record perform(const Task& task, Traits* traits = nullptr) const;

  std::string target_;
  Task common_;
  std::optional<double> time_limit_;
  Descriptor keys_ = Descriptor::in_memory();
  uint64_t keys_bytes_ = 0;
  Traits traits_;
  double seconds_per_key_;  // that a call may take before it counts as hung
};

}  // namespace wilt
