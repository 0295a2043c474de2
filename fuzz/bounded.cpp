#include "wilt/fuzz/bounded.h"

#include <algorithm>

#include "wilt/base/clock.h"
#include "wilt/base/process/memory.h"
#include "wilt/checking/outcome.h"
#include "wilt/properties/model/guard_pages.h"
#include "wilt/properties/model/script.h"

namespace wilt {
namespace {

constexpr double kInputSeconds = 2;
constexpr uint64_t kAffordableBytes = 2 * kMebibyte;
// Capacities are rounded up to 32, 512, 8,192 and so on, so that few searches are needed.
constexpr uint64_t kLeastCapacity = 32, kCapacityStep = 16;
constexpr uint64_t kKeysToBuildFrom = 512;

}  // namespace

BoundedTarget::BoundedTarget(std::shared_ptr<Target> target)
    : target_(std::move(target)), guarded_(behind_guard_pages(*target_)) {
  bounded_ = intercept(*guarded_, [this](Call& call, const std::function<void()>& proceed) {
    if (call.operation != Operation::destroy) check_time();
    if (call.operation != Operation::create || is_affordable(call.setting)) proceed();
  });
}

Target& BoundedTarget::for_one_input() {
  deadline_ = seconds_now() + kInputSeconds;
  return *bounded_;
}

void BoundedTarget::check_time() const {
  if (seconds_now() > deadline_) throw Skip("the target is too slow for this input", Reason::time);
}

// A blocked filter needs gigabytes at the lowest rates, and under ASan such a request ends the
// process. So the rate is divided by ten at a time, until the filter grows large. No design's size
// grows faster than 1 / rate, so that is safe, and half the last small filter's rate is affordable.
bool BoundedTarget::is_affordable(Setting setting) {
  uint64_t capacity = kLeastCapacity;
  while (capacity < setting.capacity) capacity *= kCapacityStep;
  RateSearch& search = searches_[capacity];
  while (setting.rate < search.lowest_affordable / 2 && !search.ended) {
    check_time();
    const Setting next{capacity, search.lowest_affordable / 10};
    const auto is_too_large = [&] {
      const std::optional<uint64_t> bytes = bytes_needed(next);
      if (!search.usual_bytes) search.usual_bytes = bytes;
      return bytes && *bytes > *search.usual_bytes + kAffordableBytes;
    };
    // Measured twice, since the first growth may be a runtime starting a thread or enlarging its
    // heap.
    if (is_too_large()) search.ended = is_too_large();
    if (!search.ended) search.lowest_affordable /= 10;
  }
  return setting.rate >= search.lowest_affordable / 2;
}

// For a filter in another process, only its saved size shows how much memory it takes.
std::optional<uint64_t> BoundedTarget::bytes_needed(Setting setting) {
  const uint64_t before = own_memory().address_space;
  const std::unique_ptr<Instance> filter = target_->create(setting, Seed::known({}));
  if (!filter) return std::nullopt;
  const uint64_t keys =
      target_->traits().built_once() ? std::min<uint64_t>(setting.capacity, kKeysToBuildFrom) : 1;
  filter->insert(keys_of({.count = keys}, target_->traits()));
  const bool saves = filter->seal() && target_->traits().has(Operation::save);
  char none = 0;
  const uint64_t grown = std::max(own_memory().address_space, before) - before;
  return std::max<uint64_t>(grown, saves ? filter->save(&none, 0) : 0);
}

}  // namespace wilt
