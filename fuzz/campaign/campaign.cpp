// libFuzzer's -fork would hold new inputs back until a job ends, and a kill would lose them. So
// each job is a plain libFuzzer process that writes straight into its fuzzer's corpus.
#include "wilt/fuzz/campaign/campaign.h"

#include <algorithm>
#include <cmath>
#include <list>
#include <thread>

#include <fmt/format.h>

#include "wilt/base/error.h"
#include "wilt/base/files.h"
#include "wilt/base/random.h"
#include "wilt/fuzz/campaign/folder.h"
#include "wilt/fuzz/markers.h"

namespace wilt {
namespace {

namespace fs = std::filesystem;

// A target that stored no key in this many scripts is taken to accept none.
constexpr uint64_t kEnoughToStore = 10'000;

// A turn is one job of one fuzzer.
constexpr double kShortestTurnSeconds = 3, kLongestTurnSeconds = 300;
// Past its turn, a job may need this long to notice a hang and to report it.
constexpr double kOvertimeSeconds = 2 * kHangSeconds;
constexpr Seconds kTimeBetweenSteps{0.05};

// A crash within this many inputs costs more time, in starting again, than a fork for each would.
constexpr uint64_t kFewExecutions = 500;

void add_seeds(Launch& launch) {
  const fs::path corpus = parts_folder() / "corpus" / launch.fuzzer;
  const fs::path dictionary = parts_folder() / "dictionaries" / (launch.fuzzer + ".dict");
  if (fs::exists(corpus)) launch.arguments.push_back(corpus);
  if (fs::exists(dictionary)) launch.arguments.push_back("-dict=" + dictionary.string());
}

void add_run(FuzzerCounts& sum, const Job& job, double seconds) {
  const Counts counts = counts_in(job.log());
  sum.counts = {sum.counts.executions + counts.executions, std::max(sum.counts.edges, counts.edges),
                std::max(sum.counts.corpus, counts.corpus)};
  sum.seconds += seconds;
  sum.has_stored |= job.log().find(kStoredMark) != std::string::npos;
}

class Scheduler {
 public:
  Scheduler(const Campaign& campaign, const std::vector<std::string>& names, const fs::path& folder)
      : campaign_(campaign),
        folder_(folder),
        findings_(campaign.target, folder),
        random_(campaign.run_seed),
        known_stacks_(names.size()) {
    for (const std::string& name : names) {
      make_folder(folder_ / "corpus" / name);
      ended_.push_back({name});
    }
    make_folder(folder_ / "crashes");
    make_folder(folder_ / "findings");
    instrumentation_ = instrumentation_of(campaign.target.name);
    findings_.resume(names);
    start_ = Clock::now();
  }

  // Returns whether there is more to do.
  bool step() {
    for (auto turn = turns_.begin(); turn != turns_.end();) {
      const bool over = turn->job.poll() || is_interrupted();
      if (over) finish(*turn);
      turn = over ? turns_.erase(turn) : std::next(turn);
    }
    while (turns_.size() < campaign_.jobs && wants_more()) start();
    return !turns_.empty();
  }

  CampaignResult result() const {
    CampaignResult result{elapsed(), ended_, findings_.list(), instrumentation_, is_interrupted()};
    for (const Turn& turn : turns_)
      add_run(result.fuzzers[turn.fuzzer], turn.job, elapsed() - turn.start);
    return result;
  }

 private:
  struct Turn {
    Turn(size_t index, double now, double length, const Launch& launch)
        : fuzzer(index),
          start(now),
          seconds(length),
          job(launch, Seconds(length + kOvertimeSeconds)) {}
    size_t fuzzer;
    double start, seconds;
    Job job;
  };

  double elapsed() const { return Seconds(Clock::now() - start_).count(); }

  // Every fuzzer gets a turn, however short the time.
  bool wants_more() const {
    return !is_interrupted() && (started_ < ended_.size() || elapsed() < campaign_.seconds);
  }

  // Turns are short at first, so that every fuzzer soon finds what is shallow, and then longer,
  // because each begins by running its whole corpus. The last round shares what is left.
  int next_turn_seconds() const {
    const double rounds =
        std::ceil(1.0 * (ended_.size() - started_ % ended_.size()) / campaign_.jobs);
    const double wanted = std::clamp(elapsed() * campaign_.jobs / ended_.size(),
                                     kShortestTurnSeconds, kLongestTurnSeconds);
    return std::max(1.0, std::min(wanted, (campaign_.seconds - elapsed()) / rounds));
  }

  // The one that has had least time. So a fuzzer that crashed early goes on, and loses no share.
  size_t next_fuzzer() const {
    std::vector<double> given;
    given.reserve(ended_.size());
    for (const FuzzerCounts& fuzzer : ended_) given.push_back(fuzzer.seconds);
    for (const Turn& turn : turns_) given[turn.fuzzer] += turn.seconds;
    return std::min_element(given.begin(), given.end()) - given.begin();
  }

  void start() {
    const int seconds = next_turn_seconds();
    const size_t index = next_fuzzer();
    ++started_;
    const std::string& name = ended_[index].name;
    // libFuzzer stops in the second after its limit, and takes a limit of 0 for none.
    Launch launch{campaign_.target,
                  folder_,
                  name,
                  {fmt::format("-max_total_time={}", std::max(1, seconds - 1)),
                   fmt::format("-seed={}", random_.between(1, INT32_MAX)),
                   fmt::format("-artifact_prefix={}/crashes/{}-", kJobFolder.string(), name),
                   "-print_final_stats=1", "-print_funcs=0", "-report_slow_units=1000",
                   "-entropic_scale_per_exec_time=1", kJobFolder / "corpus" / name}};
    launch.known_stacks = known_stacks_[index];
    if (campaign_.target.name.empty()) add_seeds(launch);
    turns_.emplace_back(index, elapsed(), seconds, launch);
  }

  // A violation ends in abort, whose stack says nothing of which one it was.
  void note_stack(const Turn& turn) {
    const std::string& log = turn.job.log();
    const std::string_view stack = text_after(log, kStackStart);
    if (stack.empty() || !text_after(log, kSymptomStart).empty()) return;
    std::string& known = known_stacks_[turn.fuzzer];
    if (counts_in(log).executions < kFewExecutions) known.append(stack).push_back(' ');
  }

  void finish(const Turn& turn) {
    const std::string& log = turn.job.log();
    add_run(ended_[turn.fuzzer], turn.job, elapsed() - turn.start);
    if (is_interrupted()) return;
    const fs::path saved = text_after(log, "Test unit written to ");
    if (!saved.empty()) {
      // Two jobs can save the same input.
      const fs::path input = folder_ / "crashes" / saved.filename();
      if (fs::exists(input)) findings_.add(input, log, elapsed());
      note_stack(turn);
    } else if (text_after(log, "\nDone ").empty() && !turn.job.overran()) {
      write_file(folder_ / "stopped.txt", log);
      throw Error(
          fmt::format("a fuzzer stopped without saving its input, as after a kill or _exit: see {}",
                      (folder_ / "stopped.txt").string()));
    }
  }

  const Campaign& campaign_;
  fs::path folder_;
  Findings findings_;
  Random random_;
  std::vector<std::string> known_stacks_;  // of each fuzzer: see known_crashes.h
  Instrumentation instrumentation_;
  Clock::time_point start_;
  size_t started_ = 0;
  std::list<Turn> turns_;
  std::vector<FuzzerCounts> ended_;  // of the turns that are over
};

}  // namespace

Counts CampaignResult::total() const {
  Counts sum;
  for (const FuzzerCounts& fuzzer : fuzzers) {
    sum.executions += fuzzer.counts.executions;
    sum.edges += fuzzer.counts.edges;
    sum.corpus += fuzzer.counts.corpus;
  }
  return sum;
}

CampaignResult run_campaign(const Campaign& campaign,
                            const std::function<void(const CampaignResult&)>& progress) {
  const std::vector<std::string> names = fuzzer_names(campaign.target);
  const TargetFolder folder = take_folder(campaign.dir, campaign.target);
  Scheduler scheduler(campaign, names, folder.path);
  while (scheduler.step()) {
    progress(scheduler.result());
    std::this_thread::sleep_for(kTimeBetweenSteps);
  }
  CampaignResult result = scheduler.result();
  const FuzzerCounts& sequence = result.fuzzers.front();
  if (result.findings.empty() && !sequence.has_stored &&
      sequence.counts.executions > kEnoughToStore) {
    throw Error(
        "the target refused every setting or key, so nothing was tested: it must accept "
        "some capacity under 131,072");
  }
  return result;
}

}  // namespace wilt
