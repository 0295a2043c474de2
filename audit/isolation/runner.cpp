#include "wilt/audit/isolation/runner.h"

#include <algorithm>

#include <unistd.h>

#include "wilt/audit/isolation/watch.h"
#include "wilt/base/error.h"
#include "wilt/base/process/child.h"
#include "wilt/base/process/machine.h"
#include "wilt/base/process/memory.h"
#include "wilt/base/process/own_time.h"
#include "wilt/base/text.h"
#include "wilt/targets/pipe/server_process.h"

namespace wilt {
namespace {

// Beside kHangSeconds, a call may take some of the target's own time for each of its keys:
// kSlowdown times what a key took in a small filter, and at least kLeastSecondsPerKey.
constexpr double kImpatientSeconds = 0.25;
constexpr double kSlowdown = 20, kLeastSecondsPerKey = 20e-6;
constexpr double kUntimedSecondsPerKey = 0.02;  // until that has been measured

constexpr uint64_t kMostOutput = 16 * kMebibyte;
constexpr uint64_t kBaseMemory = kGibibyte;  // for wilt and a language runtime
constexpr uint64_t kImpatientShare = 8;      // of that, so that a leak is soon seen again
constexpr uint64_t kCopiesOfUserKeys = 4;
constexpr uint64_t kDeepMemory = 3 * kGibibyte;  // so that two deep checks stay near 4 GiB
// Shrinking a crash takes a process for each step.
constexpr int kMostProcesses = 500;

}  // namespace

// One of a task's processes.
class Runner::Process {
 public:
  Process(const Runner& runner, const Task& task, int task_file, int journal)
      : runner_(runner),
        task_(task),
        shared_(kBaseMemory + kCopiesOfUserKeys * runner.keys_bytes_),
        child_({.words = {"/proc/self/exe"},
                .variables = {fmt::format("{}={}", kTargetOfCheckVariable, runner.target_),
                              fmt::format("{}={}", kPipeSecondsPerKeyVariable, pipe_per_key())},
                .more_files = {shared_.file, task_file, journal, runner.keys_}}) {}

  const Watch& watch() const { return *shared_.watch; }

  // Waits for its end, or for a reason to end it. The outcome matters unless it left a last record.
  Outcome await(double deadline) {
    double next_look = seconds_now() + OwnTime::kTick;
    while (!child_.ending()) {
      child_.wait(OwnTime::kTick);
      if (child_.bytes_logged() > kMostOutput) {
        return failure(Symptom::bad_result, "wrote over 16 MiB of output");
      }
      if (seconds_now() < next_look) continue;
      next_look = seconds_now() + OwnTime::kTick;
      if (seconds_now() > deadline) return skipped(Reason::time, "ran out of time");
      const Usage usage = child_.usage();
      if (std::optional<Outcome> outcome = judge_memory(usage)) return *outcome;
      if (std::optional<Outcome> outcome = judge_time(usage)) return *outcome;
    }
    const Ending ending = *child_.ending();
    return failure(Symptom::crash, describe(ending), {.signal = ending.signal});
  }

 private:
  double pipe_per_key() const {
    return std::max(pipe_patience().per_key, runner_.seconds_per_key_);
  }

  Outcome failure(Symptom symptom, const std::string& what, Ending ending = {}) {
    const std::string where = watch().opened ? watch().whereabouts() : "while it was being loaded";
    child_.stop();
    std::string example = watch().noted_case();
    const std::string output = child_.log().substr(0, child_.log().find_last_not_of(" \n") + 1);
    if (!output.empty()) example += "\nits output:\n" + output;
    return in_light_of(failed({symptom, what + ' ' + where, example, ending}), watch());
  }

  std::optional<Outcome> judge_memory(const Usage& usage) {
    const bool limited = watch().limits.more_memory != 0;
    // A server with a garbage collector may take a share of the machine before it collects.
    const bool has_server = watch().traits.remote || !task_.against.empty();
    const uint64_t garbage = has_server && !limited ? machine_.memory / 4 : 0;
    const bool sized_by_user = task_.setting || runner_.keys_bytes_ > 0;
    const uint64_t room = std::min(
        machine_.memory / 2, task_.deep && !sized_by_user ? kDeepMemory + garbage : UINT64_MAX);
    const uint64_t needed =
        watch().memory_needed / (watch().limits.impatient && !limited ? kImpatientShare : 1);
    const bool excessive = usage.resident_bytes > needed + garbage;
    if (!excessive && usage.resident_bytes <= room) return std::nullopt;
    const std::string taken =
        fmt::format("took over {} MiB of memory", grouped(usage.resident_bytes / kMebibyte));
    return excessive && !limited ? failure(Symptom::memory, taken) : skipped(Reason::memory, taken);
  }

  double patience(const Watch::Thread& thread) const {
    if (!watch().opened) return std::max(kLoadingSeconds, 2 * pipe_patience().seconds);
    const bool remote = watch().traits.remote;
    const double for_keys = runner_.seconds_per_key_ * thread.work;
    // A server may have to start again within the call.
    if (watch().limits.impatient) return (remote ? 8 : 1) * kImpatientSeconds + for_keys;
    // A pipe reports its server's hang itself, with the server's standard error.
    if (remote) return 2 * (pipe_patience().seconds + pipe_per_key() * thread.work);
    return std::max(kHangSeconds, runner_.time_limit_.value_or(0) / 2) + for_keys;
  }

  std::optional<Outcome> judge_time(const Usage& usage) {
    if (!detector_.sees_a_hang(watch(), usage, std::bind_front(&Process::patience, this)))
      return std::nullopt;
    return failure(Symptom::hang, "made no progress");
  }

  const Runner& runner_;
  const Task& task_;
  const Machine machine_ = read_machine();
  SharedWatch shared_;
  Child child_;
  HangDetector detector_;
};

Runner::Runner(std::string target, Task common, std::optional<double> time_limit)
    : target_(std::move(target)),
      common_(std::move(common)),
      time_limit_(time_limit),
      seconds_per_key_(kUntimedSecondsPerKey) {
  Task task = common_;
  task.kind = Task::time_target;
  seconds_per_key_ =
      std::max(kLeastSecondsPerKey, kSlowdown * perform(task, &traits_).seconds_per_key);
}

void Runner::set_user_keys(const KeyList& keys) {
  write_keys(keys_, keys);
  keys_bytes_ = lseek(keys_, 0, SEEK_END);
}

Outcome Runner::run(const Check& check) const {
  Task task = common_;
  task.check = check.id;
  return perform(task).outcome;
}

bool Runner::follows_its_seed() const {
  Task task = common_;
  task.kind = Task::detect_seeding;
  return perform(task).follows_seed;
}

Record Runner::perform(const Task& task, Traits* traits) const {
  const Descriptor task_file = Descriptor::in_memory(), journal = Descriptor::in_memory();
  write_task(task_file, task);
  const bool timed = time_limit_ && task.kind == Task::run_check;
  const double deadline = timed ? seconds_now() + *time_limit_ : INFINITY;
  for (int processes = 1;; ++processes) {
    const off_t journal_size = lseek(journal, 0, SEEK_END);
    Process process(*this, task, task_file, journal);
    const Outcome early_end = process.await(deadline);
    const Watch& watch = process.watch();
    if (traits != nullptr) *traits = watch.traits;

    std::vector<Record> records = read_records(journal);
    if (lseek(journal, 0, SEEK_END) > journal_size && !records.empty()) {
      if (records.back().kind == Record::error) throw Error(records.back().text);
      if (records.back().kind == Record::done) return records.back();
      if (records.back().kind == Record::hand_over) continue;
    }
    if (!watch.opened && early_end.status == Status::fail) {
      const std::string& output = early_end.failures.front().example;
      throw Error("the target " + early_end.summary + output);
    }
    if (watch.attempt != 0 && processes < kMostProcesses && seconds_now() < deadline) {
      append_record(journal, {Record::attempt, watch.attempt, early_end});
      continue;
    }
    std::erase_if(records, [](const Record& record) { return record.kind != Record::fallback; });
    if (records.empty()) return {.outcome = early_end};
    Outcome kept = records.back().outcome;
    kept.reason = early_end.reason;
    kept.failures.insert(kept.failures.end(), early_end.failures.begin(), early_end.failures.end());
    return {.outcome = kept};
  }
}

}  // namespace wilt
