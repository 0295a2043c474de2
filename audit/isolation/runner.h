// Runs a check in a fresh process, and turns whatever becomes of that process into an outcome.
#pragma once

#include <atomic>
#include <string>

#include "wilt/audit/isolation/messages.h"
#include "wilt/audit/process.h"

namespace wilt {

// May be used from several threads.
class Isolation {
 public:
  // This program, started again, must call serve_check for `target`.
  Isolation(std::string target, const KeyList& user_keys);

  // Throws Error if the target cannot be opened.
  Outcome run(Request request);

 private:
  Reply run_once(const Request& request);

  std::string target_;
  File keys_;
  uint64_t keys_size_ = 0;
  std::atomic<bool> has_hung_ = false;
};

}  // namespace wilt
