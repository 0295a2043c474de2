#include "wilt/fuzz/bounded.h"

#include <algorithm>
#include <fstream>

#include <unistd.h>

#include "wilt/base/errors.h"
#include "wilt/properties/model/guard_pages.h"
#include "wilt/properties/model/script.h"
#include "wilt/targets/forwarding.h"

namespace wilt {
namespace {

constexpr std::chrono::seconds kInputTime{2};
constexpr uint64_t kAffordableBytes = 2 << 20;

class TimedInstance final : public ForwardingInstance {
 public:
  TimedInstance(std::unique_ptr<Instance> inner, const BoundedTarget& target)
      : ForwardingInstance(std::move(inner)), target_(target) {}

  size_t insert(Keys keys) override { return in_time().insert(keys); }
  void contains(Keys keys, uint8_t* answers) override { in_time().contains(keys, answers); }
  bool insert_one(Key key) override { return in_time().insert_one(key); }
  bool contains_one(Key key) override { return in_time().contains_one(key); }
  bool remove(Key key) override { return in_time().remove(key); }
  size_t save(char* out, size_t room) override { return in_time().save(out, room); }

 private:
  Instance& in_time() {
    target_.check_time();
    return inner();
  }

  const BoundedTarget& target_;
};

std::unique_ptr<Instance> timed(std::unique_ptr<Instance> filter, const BoundedTarget& target) {
  return filter ? std::make_unique<TimedInstance>(std::move(filter), target) : nullptr;
}

uint64_t address_space() {
  uint64_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  return pages * getpagesize();
}

}  // namespace

BoundedTarget::BoundedTarget(std::shared_ptr<Target> target)
    : target_(std::move(target)), guarded_(guarded(*target_)) {}

void BoundedTarget::start_input() { deadline_ = Clock::now() + kInputTime; }

void BoundedTarget::check_time() const {
  if (Clock::now() > deadline_) throw Skip("the target is too slow for this input");
}

std::unique_ptr<Instance> BoundedTarget::create(Setting setting, const Seed& seed) {
  check_time();
  return is_affordable(setting) ? timed(guarded_->create(setting, seed), *this) : nullptr;
}

std::unique_ptr<Instance> BoundedTarget::load(std::string_view bytes, const Seed& seed) {
  check_time();
  return timed(guarded_->load(bytes, seed), *this);
}

// A blocked filter needs gigabytes at the lowest rates, and under ASan such a request ends the
// process. No design's size grows faster than 1 / rate, so going down by tenths is safe.
bool BoundedTarget::is_affordable(Setting setting) {
  uint64_t capacity = 32;
  while (capacity < setting.capacity) capacity *= 16;
  Descent& descent = descents_[capacity];
  while (setting.rate < descent.rate / 2 && !descent.ended) {
    check_time();
    const Setting next{capacity, descent.rate / 10};
    const auto is_too_large = [&] {
      const std::optional<uint64_t> bytes = bytes_needed(next);
      if (!descent.usual_bytes) descent.usual_bytes = bytes;
      return bytes && *bytes > *descent.usual_bytes + kAffordableBytes;
    };
    // Once may be a runtime that starts a thread or grows its heap.
    if (is_too_large()) descent.ended = is_too_large();
    if (!descent.ended) descent.rate /= 10;
  }
  return setting.rate >= descent.rate / 2;
}

// The saved size tells of a filter in another process.
std::optional<uint64_t> BoundedTarget::bytes_needed(Setting setting) {
  const uint64_t before = address_space();
  const std::unique_ptr<Instance> filter = target_->create(setting, Seed::known({}));
  if (!filter) return std::nullopt;
  const uint64_t keys = traits().seals ? std::min<uint64_t>(setting.capacity, 512) : 1;
  filter->insert(keys_of({.count = keys}, traits().key_size));
  const bool saves = filter->seal() && traits().saves;
  char none = 0;
  const uint64_t grown = std::max(address_space(), before) - before;
  return std::max<uint64_t>(grown, saves ? filter->save(&none, 0) : 0);
}

}  // namespace wilt
