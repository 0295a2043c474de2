// Keeps a sound target within libFuzzer's limits, so that exceeding them is a real finding.
#pragma once

#include <chrono>
#include <map>
#include <memory>

#include "wilt/targets/target.h"

namespace wilt {

// A view of a target that refuses settings for which it honestly needs much memory, and throws Skip
// from the first call that starts after the input's time is up. Only a single call that does not
// return can then reach libFuzzer's timeout. Arguments lie beside guard pages.
class BoundedTarget final : public Target {
 public:
  using Clock = std::chrono::steady_clock;

  explicit BoundedTarget(std::shared_ptr<Target> target);

  void start_input();
  void check_time() const;

  const Traits& traits() const override { return target_->traits(); }
  std::unique_ptr<Instance> create(Setting setting, const Seed& seed) override;
  std::unique_ptr<Instance> load(std::string_view bytes, const Seed& seed) override;

 private:
  // What is known of one capacity.
  struct Descent {
    double rate = 1;                      // the lowest that was found affordable
    bool ended = false;                   // a tenth of it was not
    std::optional<uint64_t> usual_bytes;  // at the highest rate that the target accepts
  };

  bool is_affordable(Setting setting);
  std::optional<uint64_t> bytes_needed(Setting setting);  // nothing for a refusal

  std::shared_ptr<Target> target_;
  std::unique_ptr<Target> guarded_;
  std::map<uint64_t, Descent> descents_;
  Clock::time_point deadline_;
};

}  // namespace wilt
