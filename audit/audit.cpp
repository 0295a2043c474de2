#include "wilt/audit/audit.h"

#include <algorithm>
#include <deque>
#include <filesystem>
#include <future>

#include "wilt/audit/isolation/runner.h"
#include "wilt/base/clock.h"
#include "wilt/base/error.h"
#include "wilt/base/files.h"
#include "wilt/base/process/machine.h"
#include "wilt/base/process/memory.h"
#include "wilt/base/text.h"
#include "wilt/checking/keys/key_file.h"
#include "wilt/core/detail/parallel.h"

namespace wilt {
namespace {

constexpr int kReplaysIfSelfSeeded = 10;
constexpr std::chrono::milliseconds kProgressInterval{250};

// One more than the cores, since checks also wait; but each needs its memory.
unsigned usual_jobs(bool deep) {
  constexpr uint64_t kMostJobs = 33, kMostDeepJobs = 2;
  const Machine machine = read_machine();
  const uint64_t with_memory = machine.memory / (deep ? 3 * kGibibyte : kGibibyte / 2);
  return std::clamp<uint64_t>(std::min<uint64_t>(machine.cores + 1, with_memory), 1,
                              deep ? kMostDeepJobs : kMostJobs);
}

// The first failure, or else the last outcome that is no pass.
Outcome run_repeatedly(const Runner& runner, const Check& check, uint64_t times) {
  Outcome kept = runner.run(check);
  uint64_t failures = kept.status == Status::fail ? 1 : 0;
  for (uint64_t i = 1; i < times; ++i) {
    Outcome outcome = runner.run(check);
    const bool fails = outcome.status == Status::fail;
    if (failures == 0 && outcome.status != Status::pass) kept = std::move(outcome);
    failures += fails ? 1 : 0;
  }
  if (times == 1) return kept;
  const std::string tally = fmt::format(" (reproduced in {} of {} runs)", failures, times);
  kept.summary += tally;
  for (Failure& failure : kept.failures) failure.summary += tally;
  return kept;
}

// Runs the checks, the longest first, and knows how far it has come.
class Schedule {
 public:
  explicit Schedule(std::vector<CheckResult>& results) {
    std::vector<CheckResult*> order;
    order.reserve(results.size());
    for (CheckResult& result : results) order.push_back(&result);
    std::stable_sort(order.begin(), order.end(), [](const CheckResult* a, const CheckResult* b) {
      return a->check->work > b->check->work;
    });
    for (CheckResult* result : order) queue_.emplace_back().result = result;
  }

  void run(const Runner& runner, const Audit& audit) {
    jobs_ = audit.jobs != 0 ? audit.jobs : usual_jobs(audit.selection.deep);
    for_each_index(queue_.size(), jobs_, [&](size_t i, unsigned) {
      Entry& entry = queue_[i];
      entry.started = seconds_now();
      entry.result->outcome = run_repeatedly(runner, *entry.result->check, audit.repeat);
      entry.result->seconds = seconds_now() - entry.started;
      entry.ended = true;
    });
  }

  // The checks that have ended give the target's speed.
  Progress progress() const {
    Progress progress{.total = queue_.size(), .seconds = seconds_now() - start_};
    double seconds_spent = 0, work_done = 0;
    for (const Entry& entry : queue_) {
      progress.done += entry.ended ? 1 : 0;
      if (!entry.ended && entry.started > 0) progress.running.push_back(entry.result->check->id);
      if (!entry.ended || entry.result->outcome.status == Status::skipped) continue;
      seconds_spent += entry.result->seconds;
      work_done += entry.work();
    }
    if (work_done == 0) return progress;
    double all = 0, longest = 0;
    for (const Entry& entry : queue_) {
      const double expected = entry.work() * seconds_spent / work_done;
      const double spent = entry.started > 0 ? seconds_now() - entry.started : 0;
      // One that is overdue is taken to need a quarter as long again.
      const double left = entry.ended ? 0 : std::max(expected - spent, spent / 4);
      all += left;
      longest = std::max(longest, left);
    }
    progress.seconds_left = std::max(longest, all / jobs_);
    return progress;
  }

 private:
  struct Entry {
    double work() const { return result->check->work; }

    CheckResult* result = nullptr;
    std::atomic<double> started = 0;
    std::atomic<bool> ended = false;
  };

  std::deque<Entry> queue_;
  std::atomic<unsigned> jobs_ = 1;
  double start_ = seconds_now();
};

std::string replay_command(const Audit& audit, const Check& check, bool self_seeded) {
  std::vector<std::string> words = {audit.program, "audit", audit.target};
  const auto add = [&](const char* option, const auto& value) {
    words.insert(words.end(), {option, fmt::to_string(value)});
  };
  add_set_words(words, audit.options);
  add("--only", check.id);
  add("--run-seed", audit.run_seed);
  if (check.threat == Threat::observer) add("--threat", name_of(check.threat));
  if (audit.selection.deep) words.emplace_back("--deep");
  if (audit.setting) {
    add("--capacity", audit.setting->capacity);
    add("--rate", audit.setting->rate);
  }
  if (!audit.keys_path.empty() && check.id.starts_with("yours.")) add("--keys", audit.keys_path);
  if (!audit.against.empty() && check.id == "save.against") add("--against", audit.against);
  if (self_seeded) add("--repeat", kReplaysIfSelfSeeded);
  return shell_command(words);
}

// The name follows from the content, so that no case replaces another. A folder that cannot be
// written costs only the file: the finding stands, and its replay command writes the case
// elsewhere.
void save_if_long(Finding& finding, const std::string& folder) try {
  const std::string& example = finding.failure.example;
  if (shortened(example) == example || finding.accepted) return;
  std::string name = finding.fault.id();
  std::replace(name.begin(), name.end(), ':', '-');
  const auto digest = static_cast<uint32_t>(std::hash<std::string>()(example));
  const std::string path = fmt::format("{}/{}-{:08x}.txt", folder, name, digest);
  std::error_code reported_by_writing;
  std::filesystem::create_directories(folder, reported_by_writing);
  write_file(path, example + '\n');
  finding.case_file = path;
} catch (const Error& error) {
  finding.case_file_error = error.what();
}

void require_known_names(const std::vector<std::string>& accepted) {
  for (const std::string& glob : accepted) {
    const auto matches = [&](const Check& check) { return matches_any({glob}, check.id); };
    if (std::any_of(all_checks().begin(), all_checks().end(), matches) || may_name_a_fault(glob)) {
      continue;
    }
    throw Error(fmt::format(
        "--accept '{}' names no check and no finding: copy the id from a report", glob));
  }
}

}  // namespace

Report run_audit(const Audit& audit, const std::function<void(const Progress&)>& show) {
  const double start = seconds_now();
  Report report{audit};
  for (const Check* check : select_checks(audit.selection)) report.results.push_back({check});
  require_known_names(audit.accepted);
  Runner runner(audit.target,
                {.run_seed = audit.run_seed,
                 .deep = audit.selection.deep,
                 .setting = audit.setting,
                 .options = audit.options,
                 .against = audit.against},
                audit.time_limit);
  report.traits = runner.traits();
  if (!audit.keys_path.empty()) {
    runner.set_user_keys(read_keys_for(runner.traits(), audit.keys_path));
  }

  Schedule schedule(report.results);
  std::future<void> all_run = std::async(std::launch::async, [&] { schedule.run(runner, audit); });
  while (all_run.wait_for(kProgressInterval) != std::future_status::ready) {
    if (show) show(schedule.progress());
  }
  all_run.get();

  report.findings = group_into_findings(report.results, audit.accepted);
  const bool self_seeded = !report.findings.empty() && !runner.follows_its_seed();
  for (CheckResult& result : report.results) {
    const Status status = result.outcome.status;
    if (status != Status::fail && status != Status::exposed) continue;
    result.replay = replay_command(audit, *result.check, self_seeded);
  }
  for (Finding& finding : report.findings) {
    finding.replay = replay_command(audit, *finding.checks.front(), self_seeded);
    save_if_long(finding, audit.cases_folder);
  }
  report.seconds = seconds_now() - start;
  return report;
}

}  // namespace wilt
