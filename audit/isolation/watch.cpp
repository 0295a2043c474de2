#include "wilt/audit/isolation/watch.h"

#include <algorithm>
#include <csignal>
#include <cstring>
#include <mutex>

#include <sys/mman.h>

#include "wilt/base/error.h"
#include "wilt/base/process/machine.h"
#include "wilt/base/process/memory.h"
#include "wilt/base/text.h"
#include "wilt/properties/model/script.h"

namespace wilt {
namespace {

// A request can need enough for each key of its capacity to store it whole.
constexpr uint64_t kBytesPerKey = 256;
// Under a limit on memory a filter holds no more than this, whatever its capacity.
constexpr uint64_t kMostKeysUnderLimit = 100'000;

// A thread's place in the watch, which it keeps until it ends.
class ThreadSlot {
 public:
  ThreadSlot() {
    const std::lock_guard lock(mutex_);
    index = std::find(taken_, std::end(taken_) - 1, false) - taken_;
    taken_[index] = true;
  }
  ~ThreadSlot() {
    const std::lock_guard lock(mutex_);
    taken_[index] = false;
  }

  size_t index;

 private:
  static inline std::mutex mutex_;
  static inline bool taken_[Watch::kThreads];
};

// Shows a call in the watch while it lives.
class ShownCall {
 public:
  ShownCall(Watch& watch, Operation operation, uint64_t work, uint64_t batch = 0)
      : thread_(watch.threads[slot_.index]) {
    thread_.operation = operation;
    thread_.work = work;
    thread_.batch = batch;
    thread_.key_size = Watch::kNoKey;
    count_call();
    thread_.in_call.store(true, std::memory_order_relaxed);
  }
  ShownCall(const ShownCall&) = delete;
  ~ShownCall() { thread_.in_call.store(false, std::memory_order_relaxed); }

  Key show(Key key) {
    constexpr size_t kUsualSize = 8;  // a copy of a fixed size needs no library call
    thread_.key_size = key.size();
    if (key.size() == kUsualSize) {
      std::memcpy(thread_.key, key.data(), kUsualSize);
    } else {
      key.copy(thread_.key, sizeof thread_.key);
    }
    count_call();
    return key;
  }

 private:
  void count_call() {
    thread_.calls.store(thread_.calls.load(std::memory_order_relaxed) + 1,
                        std::memory_order_relaxed);
  }

  static inline thread_local ThreadSlot slot_;
  Watch::Thread& thread_;
};

class Watcher {
 public:
  explicit Watcher(Watch& watch) : watch_(watch), least_memory_(watch.memory_needed) {
    allow_for(0);
  }

  void operator()(Call& call, const std::function<void()>& proceed) {
    watch_.operations_used[static_cast<size_t>(call.operation)].store(true,
                                                                      std::memory_order_relaxed);
    if (call.operation == Operation::create) watch_.setting = call.setting;
    if (is_loop_of_single_calls(call.operation)) return loop(call);
    const bool limited = watch_.limits.more_memory != 0;
    const uint64_t capacity = std::min(call.setting.capacity, limited ? kMostKeysUnderLimit : -1);
    const uint64_t batch = call.batch ? call.batch->size() : 0;
    ShownCall shown(watch_, call.operation, call.batch || call.key ? batch : capacity, batch);
    if (call.key) shown.show(*call.key);
    if (call.operation == Operation::create) allow_for(capacity);
    if (call.seed != nullptr) return make(call, proceed);
    proceed();
  }

 private:
  bool is_loop_of_single_calls(Operation operation) const {
    return (operation == Operation::insert_batch || operation == Operation::contains_batch) &&
           !watch_.traits.has(operation) && !watch_.traits.remote;
  }

  // The loop is here, and not in the plugin's instance, so that each key is seen.
  void loop(Call& call) {
    const Keys keys = *call.batch;
    Instance& filter = *call.filter;
    if (call.operation == Operation::insert_batch) {
      ShownCall shown(watch_, Operation::insert, 0);
      size_t stored = 0;
      while (stored < keys.size() && filter.insert_one(shown.show(keys[stored]))) ++stored;
      call.result = stored;
    } else {
      ShownCall shown(watch_, Operation::contains, 0);
      char* const answers = call.output.data();
      for (size_t i = 0; i < keys.size(); ++i)
        answers[i] = filter.contains_one(shown.show(keys[i]));
    }
  }

  void allow_for(uint64_t capacity) {
    const uint64_t for_keys = kBytesPerKey * std::min(capacity, machine_.memory);
    watch_.memory_needed = std::max(watch_.memory_needed, least_memory_ + for_keys);
    watch_.memory_is_short = watch_.memory_needed > machine_.memory_per_process / 2;
  }

  // To fail an allocation in create is to refuse the setting.
  void make(Call& call, const std::function<void()>& proceed) {
    errno = 0;
    try {
      proceed();
    } catch (const std::bad_alloc&) {
      if (call.operation == Operation::load) throw;
      errno = ENOMEM;
    } catch (const std::length_error&) {
      if (call.operation == Operation::load) throw;
    }
    if (call.filter == nullptr && errno == ENOMEM && watch_.memory_is_short &&
        watch_.limits.more_memory == 0) {
      throw Skip("there is too little memory to make the filter", Reason::memory);
    }
  }

  Watch& watch_;
  uint64_t least_memory_;
  Machine machine_ = read_machine();
};

// A case that was not reduced may owe its failure to any of these. Of the setting, only what is far
// from the usual is taken to be needed.
void add_circumstances(Failure& failure, const Watch& watch) {
  const Conditions of_setting =
      watch.setting.rate == 0 ? Conditions() : conditions_of(watch.setting, failure.symptom);
  failure.circumstances =
      of_setting | Conditions{Condition::batch,    Condition::lookup_first, Condition::rare_key,
                              Condition::overfill, Condition::refusal,      Condition::key_length};
  for (const StepKind& kind : kStepKinds) {
    if (kind.condition && watch.operations_used[static_cast<size_t>(kind.needs)]) {
      failure.circumstances.insert(*kind.condition);
    }
  }
  if (of_setting.contains(Condition::tiny_capacity))
    failure.conditions = {Condition::tiny_capacity};
}

}  // namespace

void Watch::set_case(std::string_view description) {
  case_in_hand[description.copy(case_in_hand, sizeof case_in_hand - 1)] = '\0';
}

std::string Watch::noted_case() const {
  return {case_in_hand, strnlen(case_in_hand, sizeof case_in_hand)};
}

std::string Watch::whereabouts() const {
  const Thread* thread = std::find_if(threads, std::end(threads),
                                      [](const Thread& one) { return one.in_call.load(); });
  if (thread == std::end(threads) ||
      static_cast<size_t>(thread->operation) >= std::size(kOperations)) {
    return "between calls";
  }
  std::string call = "in " + traits.function_name(thread->operation);
  if (thread->batch != 0) return fmt::format("{} of {}", call, counted(thread->batch, "key"));
  if (thread->key_size == kNoKey) return call;
  if (thread->key_size > sizeof thread->key) {
    return fmt::format("{} of a key of {} bytes", call, grouped(thread->key_size));
  }
  return fmt::format("{} of {}", call, show_key({thread->key, thread->key_size}));
}

SharedWatch::SharedWatch(uint64_t memory_needed) {
  append_to(file, std::string(sizeof(Watch), '\0'));
  void* memory = mmap(nullptr, sizeof(Watch), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (memory == MAP_FAILED) throw Error("cannot map memory: raise the limit, or lower --jobs");
  watch = static_cast<Watch*>(memory);
  watch->memory_needed = memory_needed;
}

SharedWatch::~SharedWatch() { munmap(watch, sizeof(Watch)); }

bool HangDetector::sees_a_hang(const Watch& watch, const Usage& usage,
                               const std::function<double(const Watch::Thread&)>& patience) {
  const double passed = own_time_.tick(usage);
  for (size_t i = 0; i < Watch::kThreads; ++i) {
    const Watch::Thread& thread = watch.threads[i];
    const bool in_same_call = thread.in_call && thread.calls == calls_seen_[i];
    seconds_in_call_[i] = in_same_call || !watch.opened ? seconds_in_call_[i] + passed : 0;
    calls_seen_[i] = thread.calls;
    if (seconds_in_call_[i] > patience(thread)) return true;
  }
  return false;
}

std::unique_ptr<Target> watched(Target& target, Watch& watch) {
  watch.traits = target.traits();
  watch.opened = true;
  return intercept(target, Watcher(watch));
}

Outcome in_light_of(Outcome outcome, const Watch& watch) {
  if (outcome.status != Status::fail || !outcome.failures.front().circumstances.empty() ||
      outcome.failures.front().basis != Basis::assumed) {
    return outcome;
  }
  const Ending ending = outcome.failures.front().ending;
  switch (ending.signal) {
    case SIGKILL:
      return skipped(Reason::memory, "was killed from outside, as happens when memory runs out");
    case SIGHUP:
    case SIGINT:
    case SIGTERM:
    case SIGXCPU:
      return skipped(Reason::time,
                     fmt::format("was stopped from outside ({})", strsignal(ending.signal)));
    default:
      break;
  }
  const bool held_back = watch.memory_is_short || watch.limits.more_memory != 0;
  // No machine has room for so many keys, so a filter must expect that allocation to fail.
  constexpr uint64_t kBeyondAnyMachine = uint64_t{1} << 56;
  const bool should_have_looked =
      ending.signal == SIGSEGV && watch.setting.capacity >= kBeyondAnyMachine;
  if (held_back && !should_have_looked && (ending == kOutOfMemory || watch.allocation_failed)) {
    return skipped(Reason::memory, "ran out of the memory that it was allowed");
  }
  if (breaks_a_call(outcome.failures.front().symptom))
    add_circumstances(outcome.failures.front(), watch);
  return outcome;
}

}  // namespace wilt
