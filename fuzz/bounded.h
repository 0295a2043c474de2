// Keeps a sound target within libFuzzer's limits, so that exceeding them is a real finding.
#pragma once

#include <map>
#include <memory>

#include "wilt/targets/target.h"

namespace wilt {

// A view of a target that refuses settings for which it honestly needs much memory, and throws Skip
// from the first call that starts after the input's time is up. Only a single call that does not
// return can then reach libFuzzer's timeout. Arguments lie beside guard pages.
class BoundedTarget {
 public:
  explicit BoundedTarget(std::shared_ptr<Target> target);
  BoundedTarget(const BoundedTarget&) = delete;

  // Starts the input's time.
  Target& for_one_input();

 private:
  // The search, at one capacity, for the lowest rate that takes little memory.
  struct RateSearch {
    double lowest_affordable = 1;
    bool ended = false;                   // a tenth of that rate took too much
    std::optional<uint64_t> usual_bytes;  // at the highest rate that the target accepts
  };

  void check_time() const;
  bool is_affordable(Setting setting);
  std::optional<uint64_t> bytes_needed(Setting setting);  // nothing for a refusal

  std::shared_ptr<Target> target_;
  std::unique_ptr<Target> guarded_, bounded_;
  std::map<uint64_t, RateSearch> searches_;
  double deadline_ = 0;
};

}  // namespace wilt
