#include "wilt/audit/isolation/watch.h"

#include <algorithm>
#include <cstring>
#include <mutex>

#include "wilt/base/clock.h"
#include "wilt/base/errors.h"
#include "wilt/base/text.h"
#include "wilt/targets/forwarding.h"

namespace wilt {
namespace {

enum Function {
  kNone,
  kCreate,
  kDestroy,
  kInsert,
  kContains,
  kRate,
  kSeal,
  kRemove,
  kClear,
  kSave,
  kLoad,
  kMerge,
  kLocate,
  kCraft
};
constexpr const char* kFunctionNames[] = {"",     "create", "destroy", "insert", "contains",
                                          "rate", "seal",   "remove",  "clear",  "save",
                                          "load", "merge",  "locate",  "craft"};

// A call on a whole filter may take this long for each key of its capacity.
constexpr double kSecondsPerCapacity = 5e-6;
// A call on many keys may take this many times what keys have taken before, or at first this.
constexpr double kSlowdownAllowed = 20, kSecondsPerKeyAtFirst = 3e-3;

// A slot of the watch, which a thread keeps until it ends.
class Slot {
 public:
  Slot() {
    const std::lock_guard lock(mutex_);
    index = std::find(taken_, std::end(taken_) - 1, false) - taken_;
    taken_[index] = true;
  }
  ~Slot() {
    const std::lock_guard lock(mutex_);
    taken_[index] = false;
  }

  size_t index;

 private:
  static inline std::mutex mutex_;
  static inline bool taken_[std::extent_v<decltype(Watch::calls)>];
};

struct Watcher {
  Watch& watch;
  Traits traits;
  double deadline;
  std::atomic<double> seconds_per_key = 0;  // 0 until a batch has been timed

  void check_time() const {
    if (seconds_now() <= deadline) return;
    watch.timed_out = true;
    throw Skip("out of time");
  }
};

// Marks a call from its start to its end.
class During {
 public:
  During(Watcher& watcher, Function function, double extra_seconds = 0, uint64_t batch = 0)
      : watcher_(watcher), call_(watcher.watch.calls[slot_.index]) {
    call_.batch = batch;
    call_.key_size = Watch::kNoKey;
    call_.extra_seconds.store(extra_seconds, std::memory_order_relaxed);
    if (advance() % 16 == 0 && function != kDestroy) watcher.check_time();
    call_.function.store(function, std::memory_order_relaxed);
  }
  During(const During&) = delete;
  ~During() { call_.function.store(kNone, std::memory_order_relaxed); }

  Key on(Key key) {
    call_.key_size = key.size();
    key.size() == 8 ? key.copy(call_.key, 8) : key.copy(call_.key, sizeof call_.key);
    if (advance() % 256 == 0) watcher_.check_time();
    return key;
  }

 private:
  uint64_t advance() {
    const uint64_t count = call_.count.load(std::memory_order_relaxed) + 1;
    call_.count.store(count, std::memory_order_relaxed);
    return count / 2;  // a single call advances twice
  }

  static inline thread_local Slot slot_;
  Watcher& watcher_;
  Watch::Call& call_;
};

class WatchedInstance final : public ForwardingInstance {
 public:
  WatchedInstance(std::unique_ptr<Instance> inner, Watcher& watcher, uint64_t capacity)
      : ForwardingInstance(std::move(inner)), watcher_(watcher), capacity_(capacity) {}
  ~WatchedInstance() override {
    const During call = whole(kDestroy);
    destroy_inner();
  }

  bool insert_one(Key key) override {
    return inner().insert_one(During(watcher_, kInsert).on(key));
  }
  bool contains_one(Key key) override {
    return inner().contains_one(During(watcher_, kContains).on(key));
  }
  bool remove(Key key) override { return inner().remove(During(watcher_, kRemove).on(key)); }

  // Where a batch is only a loop of single calls, the loop is here, so that each key is seen.
  size_t insert(Keys keys) override {
    size_t stored = 0;
    if (watcher_.traits.loops_inserts) {
      During call(watcher_, kInsert);
      while (stored < keys.size() && inner().insert_one(call.on(keys[stored]))) ++stored;
    } else {
      batch(kInsert, keys, [&] { stored = inner().insert(keys); });
    }
    return stored;
  }

  void contains(Keys keys, uint8_t* answers) override {
    if (!watcher_.traits.loops_lookups)
      return batch(kContains, keys, [&] { inner().contains(keys, answers); });
    During call(watcher_, kContains);
    for (size_t i = 0; i < keys.size(); ++i)
      answers[i] = inner().contains_one(call.on(keys[i])) ? 1 : 0;
  }

  void locate(Keys keys, Positions& positions) override {
    batch(kLocate, keys, [&] { inner().locate(keys, positions); });
  }

  bool seal() override { return whole(kSeal), inner().seal(); }
  std::optional<double> own_rate() override { return whole(kRate), inner().own_rate(); }
  void clear() override { whole(kClear), inner().clear(); }
  size_t save(char* out, size_t room) override { return whole(kSave), inner().save(out, room); }
  bool merge(Instance& from) override { return whole(kMerge), ForwardingInstance::merge(from); }
  std::optional<std::string> craft(Key like, uint64_t place, uint64_t nonce) override {
    return inner().craft(During(watcher_, kCraft).on(like), place, nonce);
  }

 private:
  // The mark is a temporary, and so lasts to the end of the caller's expression.
  During whole(Function function) {
    return {watcher_, function, kSecondsPerCapacity * std::min(capacity_, 1e9)};
  }

  template <class Call>
  void batch(Function function, Keys keys, const Call& call) {
    const double seen = watcher_.seconds_per_key;
    const double allowed = seen > 0 ? kSlowdownAllowed * seen : kSecondsPerKeyAtFirst;
    const During during(watcher_, function, allowed * keys.size(), keys.size());
    if (keys.size() < 100) return call();
    watcher_.check_time();
    const double start = seconds_now();
    call();
    // Follows a slowdown at once, and a recovery gradually.
    watcher_.seconds_per_key = std::max((seconds_now() - start) / keys.size(), seen * 0.9);
  }

  Watcher& watcher_;
  double capacity_;
};

class WatchedTarget final : public Target {
 public:
  WatchedTarget(Target& inner, Watch& watch, double seconds)
      : inner_(inner), watcher_{watch, inner.traits(), seconds_now() + seconds} {}

  const Traits& traits() const override { return watcher_.traits; }

  std::unique_ptr<Instance> create(Setting setting, const Seed& seed) override try {
    watcher_.check_time();
    std::atomic<uint64_t>& largest = watcher_.watch.largest_capacity;
    largest = std::max(largest.load(), setting.capacity);
    // An absurd capacity earns no patience: all that the target can do is refuse it.
    const double capacity =
        setting.capacity < 10'000'000'000 && !watcher_.watch.handed_over ? setting.capacity : 0;
    const During call(watcher_, kCreate, kSecondsPerCapacity * capacity);
    return adopt(inner_.create(setting, seed), capacity);
  } catch (const std::bad_alloc&) {  // too large for the machine
    return nullptr;
  } catch (const std::length_error&) {
    return nullptr;
  }

  std::unique_ptr<Instance> load(std::string_view bytes, const Seed& seed) override {
    const During call(watcher_, kLoad, kSecondsPerCapacity * bytes.size());
    return adopt(inner_.load(bytes, seed), bytes.size());
  }

 private:
  std::unique_ptr<Instance> adopt(std::unique_ptr<Instance> filter, uint64_t capacity) {
    return filter ? std::make_unique<WatchedInstance>(std::move(filter), watcher_, capacity)
                  : nullptr;
  }

  Target& inner_;
  Watcher watcher_;
};

}  // namespace

// The target can scribble on the watch, so nothing in it is trusted.
std::string Watch::Call::describe() const {
  std::string name = fmt::format(
      "wilt_{}", kFunctionNames[static_cast<unsigned>(function) % std::size(kFunctionNames)]);
  if (batch != 0) return fmt::format("{} of a batch of {}", name, grouped(batch));
  if (key_size == kNoKey) return name;
  if (key_size <= sizeof key) return fmt::format("{} of {}", name, show_key({key, key_size}));
  return fmt::format("{} of a key of {} bytes", name, grouped(key_size));
}

void Watch::set_trying(std::string_view description) {
  trying[description.copy(trying, sizeof trying - 1)] = '\0';
}

std::unique_ptr<Target> watched(Target& target, Watch& watch, double seconds) {
  return std::make_unique<WatchedTarget>(target, watch, seconds);
}

}  // namespace wilt
