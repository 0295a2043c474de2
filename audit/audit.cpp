#include "wilt/audit/audit.h"

#include <algorithm>
#include <mutex>

#include <fmt/format.h>

#include "wilt/audit/isolation/runner.h"
#include "wilt/base/clock.h"
#include "wilt/base/error.h"
#include "wilt/base/text.h"
#include "wilt/checking/keys/key_file.h"
#include "wilt/core/detail/parallel.h"

namespace wilt {
namespace {

constexpr int kReplaysIfSelfSeeded = 10;

Outcome run_repeatedly(const Runner& runner, const Audit& audit, const Check& check) {
  Outcome kept;
  uint64_t failures = 0;
  for (uint64_t i = 0; i < audit.repeat; ++i) {
    Outcome outcome = runner.run(check);
    const bool failed = outcome.status == Status::fail;
    if (failures == 0) kept = std::move(outcome);
    failures += failed ? 1 : 0;
  }
  if (audit.repeat > 1)
    kept.summary += fmt::format(" (reproduced in {} of {} runs)", failures, audit.repeat);
  return kept;
}

std::string replay_command(const Audit& audit, const Check& check, bool self_seeded) {
  std::vector<std::string> words = {audit.program,
                                    "audit",
                                    audit.target,
                                    "--only",
                                    check.id,
                                    "--run-seed",
                                    std::to_string(audit.run_seed)};
  const auto add = [&](const char* option, const auto& value) {
    words.insert(words.end(), {option, fmt::to_string(value)});
  };
  if (check.threat == Threat::observer) add("--threat", name_of(check.threat));
  if (audit.selection.deep) words.emplace_back("--deep");
  if (audit.setting) {
    add("--capacity", audit.setting->capacity);
    add("--rate", audit.setting->rate);
  }
  if (!audit.keys_path.empty() && check.id.starts_with("yours.")) add("--keys", audit.keys_path);
  if (audit.time_limit) add("--time-limit", *audit.time_limit);
  if (self_seeded) add("--repeat", kReplaysIfSelfSeeded);
  return shell_command(words);
}

std::string why_incomplete(const Report& report) {
  if (!report.audit.selection.only.empty() || report.has_failed()) return "";
  for (const CheckResult& result : report.results) {
    if (result.check->essential && result.outcome.status == Status::skipped) {
      return fmt::format("{} could not run: {}", result.check->id, result.outcome.summary);
    }
  }
  return "";
}

}  // namespace

bool Report::has_failed() const {
  return std::any_of(results.begin(), results.end(),
                     [](const CheckResult& r) { return r.failed() && !r.accepted; });
}

size_t Report::count(Status status) const {
  return std::count_if(results.begin(), results.end(),
                       [=](const CheckResult& r) { return r.outcome.status == status; });
}

std::string Report::tally() const {
  std::string text = fmt::format("{} passed, {} failed", count(Status::pass), count(Status::fail));
  for (const Status status : {Status::exposed, Status::skipped}) {
    if (count(status) > 0) text += fmt::format(", {} {}", count(status), name_of(status));
  }
  return text;
}

std::string Report::verdict() const {
  if (!incomplete.empty()) return fmt::format("No verdict, because {}.", incomplete);
  if (count(Status::skipped) == results.size()) return "None of the selected checks could run.";
  const auto any = [this](bool ordinary, Status status) {
    return std::any_of(results.begin(), results.end(), [=](const CheckResult& r) {
      return (r.check->threat == Threat::none) == ordinary && r.outcome.status == status;
    });
  };
  std::vector<std::string> sentences;
  if (any(true, Status::fail)) {
    sentences.emplace_back("The filter breaks a promise with no adversary.");
  } else if (any(true, Status::pass)) {
    sentences.emplace_back(audit.selection.is_whole()
                               ? "The filter holds on ordinary keys."
                               : "The selected checks hold on ordinary keys.");
  }
  if (any(false, Status::fail)) {
    sentences.emplace_back("An adversary can hurt it, which matters if one can choose your keys.");
  } else if (any(false, Status::exposed)) {
    sentences.emplace_back("Chosen keys do it no harm while its secrets are kept.");
  } else if (any(false, Status::pass)) {
    sentences.emplace_back("No attack that could be tried hurt it.");
  }
  const auto late = std::count_if(results.begin(), results.end(), [](const CheckResult& r) {
    return r.outcome.status == Status::skipped && r.outcome.reason == Reason::time;
  });
  if (late > 0)
    sentences.emplace_back(
        fmt::format("Time ran out on {} of the checks: raise --time-limit.", late));
  if (count(Status::fail) > 0 && !has_failed())
    sentences.emplace_back("Every finding is accepted.");
  return fmt::to_string(fmt::join(sentences, " "));
}

Report run_audit(const Audit& audit, const Progress& progress) {
  const double start = seconds_now();
  Report report{audit};
  for (const Check* check : select_checks(audit.selection)) {
    report.results.push_back({.check = check, .accepted = matches_any(audit.accepted, check->id)});
  }
  for (const std::string& glob : audit.accepted) {
    if (std::none_of(all_checks().begin(), all_checks().end(),
                     [&](const Check& c) { return matches_any({glob}, c.id); })) {
      throw Error(fmt::format("--accept '{}' names no check: `wilt checks` lists them", glob));
    }
  }
  Runner runner(
      audit.target,
      {.run_seed = audit.run_seed, .deep = audit.selection.deep, .setting = audit.setting},
      audit.time_limit);
  if (!audit.keys_path.empty()) {
    runner.set_user_keys(read_key_file(audit.keys_path, runner.traits().key_size));
  }

  std::mutex mutex;
  std::vector<std::string> running;
  size_t done = 0;
  const auto note = [&](const std::string& id, bool starts) {
    const std::lock_guard lock(mutex);
    starts ? running.push_back(id) : void(done += std::erase(running, id));
    if (progress) progress(done, report.results.size(), running);
  };
  // One more than the cores, since checks also wait; but deep ones need their memory.
  const unsigned usual_jobs = audit.selection.deep ? 2 : std::min(core_count(), 32U) + 1;
  // The deep checks and the attacks take longest, and so start first.
  std::vector<CheckResult*> queue;
  for (CheckResult& result : report.results) queue.push_back(&result);
  std::stable_partition(queue.begin(), queue.end(), [](const CheckResult* r) {
    return r->check->deep || r->check->threat != Threat::none;
  });
  for_each_index(queue.size(), audit.jobs != 0 ? audit.jobs : usual_jobs, [&](size_t i, unsigned) {
    CheckResult& result = *queue[i];
    note(result.check->id, true);
    const double began = seconds_now();
    result.outcome = run_repeatedly(runner, audit, *result.check);
    result.seconds = seconds_now() - began;
    note(result.check->id, false);
  });

  const bool self_seeded = report.count(Status::fail) > 0 && !runner.follows_its_seed();
  for (CheckResult& result : report.results) {
    if (result.is_finding()) result.replay = replay_command(audit, *result.check, self_seeded);
  }
  report.incomplete = why_incomplete(report);
  report.seconds = seconds_now() - start;
  return report;
}

}  // namespace wilt
