#include "wilt/audit/isolation/check_process.h"

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <map>
#include <utility>

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "wilt/attacks/secrecy/seeding.h"
#include "wilt/audit/checks.h"
#include "wilt/audit/isolation/messages.h"
#include "wilt/audit/isolation/watch.h"
#include "wilt/base/clock.h"
#include "wilt/base/process/memory.h"
#include "wilt/checking/keys/key_file.h"
#include "wilt/checking/sample_filter.h"
#include "wilt/targets/other_version.h"

namespace wilt {
namespace {

[[noreturn]] void finish(const Record& last) {
  append_record(kJournalFile, last);
  std::_Exit(0);  // the target's exit handlers are no part of the contract
}

// Keeps the journal, from which a fresh process can take up the check where this one ended.
class JournalSupervisor final : public Supervisor {
 public:
  explicit JournalSupervisor(Watch& watch) : watch_(watch) {
    for (Record& record : read_records(kJournalFile)) {
      if (record.number != 0) recorded_[record.number] = std::move(record);
    }
  }

  void note_case(const std::string& description) override {
    Supervisor::note_case(description);
    watch_.set_case(description);
  }

  Outcome attempt(const std::function<Outcome()>& work, AttemptLimits limits) override {
    if (watch_.attempt != 0) return run(work);  // part of an attempt that is under way
    if (was_made(++calls_))
      return recorded_.contains(calls_) ? recorded_[calls_].outcome : Outcome();
    watch_.attempt = calls_;
    const AttemptLimits outer = std::exchange(watch_.limits, limits);
    watch_.limits.impatient |= outer.impatient;
    std::fill(std::begin(watch_.operations_used), std::end(watch_.operations_used), false);
    std::optional<AllocationLimit> limit;
    if (limits.more_memory != 0) limit.emplace(limits.more_memory);
    errno = 0;
    Outcome outcome = run(work);
    limit.reset();
    watch_.limits = outer;
    watch_.attempt = 0;
    if (outcome.status != Status::pass || !outcome.summary.empty()) {
      append_record(kJournalFile, {Record::attempt, calls_, outcome});
    }
    return outcome;
  }

  std::string in_earlier_process(const std::function<std::string()>& work) override {
    if (was_made(++calls_)) return recorded_[calls_].text;
    const uint64_t number = calls_;
    finish({.kind = Record::hand_over, .number = number, .text = work()});
  }

  void keep_if_cut_short(const Outcome& outcome) override {
    append_record(kJournalFile, {.kind = Record::fallback, .outcome = outcome});
  }

  Outcome run(const std::function<Outcome()>& work) {
    return in_light_of(Supervisor::attempt(work, {}), watch_);
  }

 private:
  bool was_made(uint64_t call) const {
    return !recorded_.empty() && call <= recorded_.rbegin()->first;
  }

  Watch& watch_;
  std::map<uint64_t, Record> recorded_;
  uint64_t calls_ = 0;
};

// Some allocators abort where others return null, and some callers do not look for null.
void note_failed_allocations(Watch& watch) {
  static Watch* const noted = &watch;
  struct sigaction action {};
  action.sa_flags = SA_RESETHAND | SA_NODEFER | SA_ONSTACK;
  action.sa_handler = [](int signal) {
    noted->allocation_failed = errno == ENOMEM;
    raise(signal);
  };
  for (const int signal : {SIGABRT, SIGSEGV}) sigaction(signal, &action, nullptr);
}

// Of a small filter's whole life. The first round also pays for a runtime's start.
double time_target(Context& context) {
  constexpr Setting kSmall{100, 0.01};
  double least = INFINITY;
  for (int round = 0; round < 2; ++round) {
    const Setting setting = nearest_setting(context, kSmall);
    const double start = seconds_now();
    SampleFilter(context, setting).fill().ask_ordinary(setting.capacity);
    least = std::min(least, (seconds_now() - start) / setting.capacity);
  }
  return least;
}

Record perform(const Task& task, Target& target, Watch& watch) {
  JournalSupervisor supervisor(watch);
  Context context{.target = target,
                  .random = Random(task.run_seed, task.check),
                  .supervisor = supervisor,
                  .alpha = alpha_per_check(),
                  .deep = task.deep,
                  .setting = task.setting};
  if (lseek(kKeysFile, 0, SEEK_END) > 0) context.keys = [] { return read_keys(kKeysFile); };
  if (!task.against.empty()) {
    context.open_other_version = [&] { return open_other_version(task.against, task.options); };
    if (task.kind == Task::time_target) context.open_other_version();  // to fail before any check
  }
  // A hang is for the checks to find, so the other tasks do not wait for it.
  watch.limits.impatient = task.kind != Task::run_check;
  Record result;
  result.outcome = supervisor.run([&] {
    if (task.kind == Task::run_check) return check_with_id(task.check).run(context);
    if (task.kind == Task::detect_seeding) result.follows_seed = follows_its_seed(context);
    if (task.kind == Task::time_target) result.seconds_per_key = time_target(context);
    return Outcome();
  });
  return result;
}

}  // namespace

std::optional<std::string> requested_target() {
  const char* name = std::getenv(kTargetOfCheckVariable);
  return name == nullptr ? std::nullopt : std::optional<std::string>(name);
}

void serve_check(const std::function<std::unique_ptr<Target>(const TargetOptions&)>& open) {
  unsetenv(kTargetOfCheckVariable);
  for (const int file : {kWatchFile, kTaskFile, kJournalFile, kKeysFile}) {
    fcntl(file, F_SETFD, FD_CLOEXEC);
  }
  const rlimit no_core_files{};
  setrlimit(RLIMIT_CORE, &no_core_files);
  auto& watch = *static_cast<Watch*>(
      mmap(nullptr, sizeof(Watch), PROT_READ | PROT_WRITE, MAP_SHARED, kWatchFile, 0));
  note_failed_allocations(watch);
  try {
    const Task task = read_task(kTaskFile);
    const std::unique_ptr<Target> target = open(task.options);
    finish(perform(task, *watched(*target, watch), watch));
  } catch (const std::exception& error) {
    finish({.kind = Record::error, .text = error.what()});
  }
}

}  // namespace wilt
