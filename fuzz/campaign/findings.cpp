#include "wilt/fuzz/campaign/findings.h"

#include <algorithm>
#include <set>

#include "wilt/base/files.h"

namespace wilt {
namespace {

namespace fs = std::filesystem;

constexpr Seconds kMinimisingTime{6};
constexpr size_t kKeptHashDigits = 8;

std::string log_of(const fs::path& input) { return input.string() + ".txt"; }

}  // namespace

std::string fuzzer_of(const fs::path& input) {
  const std::string name = input.filename();
  return name.substr(0, name.find('-'));
}

// It runs many times, since a filter that seeds itself may fail on only some runs.
Replay replay(const FuzzTarget& target, const fs::path& input) {
  const Launch launch{.target = target,
                      .fuzzer = fuzzer_of(input),
                      .arguments = {"-runs=20", fs::absolute(input)},
                      .describes = true};
  const std::string log = Job(launch, kLongestShortJob).wait();
  const std::optional<FuzzFailure> failure = failure_in(log);
  return {log, failure, !failure && !text_after(log, "Executed ").empty()};
}

std::vector<fs::path> failing_inputs(const fs::path& folder) {
  std::vector<fs::path> inputs;
  for (const char* place : {"findings", "crashes"}) {
    std::error_code if_absent;
    for (const fs::path& file :
         std::set<fs::path>(fs::directory_iterator(folder / place, if_absent), {})) {
      if (!file.has_extension()) inputs.push_back(file);
    }
  }
  return inputs;
}

void Findings::resume(const std::vector<std::string>& fuzzers) {
  for (const fs::path& input : failing_inputs(folder_)) {
    if (std::count(fuzzers.begin(), fuzzers.end(), fuzzer_of(input)) > 0) add(input, "", 0);
  }
}

void Findings::add(const fs::path& input, const std::string& log, double seconds) {
  const bool is_new = input.parent_path().filename() == "crashes";
  std::optional<FuzzFailure> first = failure_in(log);
  if (first && is_known(*first, input)) {
    fs::remove(input);
    return;
  }
  const auto [second_log, second, passed] = replay(target_, input);
  if (second && is_known(*second, input)) {
    if (is_new) fs::remove(input);  // an earlier campaign's finding stays
  } else if (second) {
    keep(input, second_log, {*second, {}, seconds});
    if (is_new && !second->is_limit) minimise(list_.back());
  } else if (first && !first->is_limit) {
    if (!is_interrupted()) first->summary += " (seen once: it may depend on earlier inputs)";
    keep(input, log, {*first, {}, seconds});
  } else if (passed) {
    fs::rename(input, folder_ / "corpus" / fuzzer_of(input) / input.filename());
    fs::remove(log_of(input));
  }
}

// A bad result is whatever a fuzzer's own assertions find, so those of two fuzzers are unrelated.
bool Findings::is_known(const FuzzFailure& failure, const fs::path& input) const {
  return std::any_of(list_.begin(), list_.end(), [&](const FuzzFinding& known) {
    return known.failure.is_like(failure) &&
           (failure.symptom != Symptom::bad_result || fuzzer_of(known.input) == fuzzer_of(input));
  });
}

void Findings::keep(const fs::path& input, const std::string& log, FuzzFinding finding) {
  const std::string name = input.filename();  // FUZZER-crash-SHA1
  finding.input = folder_ / "findings" / name.substr(0, name.rfind('-') + 1 + kKeptHashDigits);
  fs::rename(input, finding.input);
  write_file(log_of(finding.input), log);
  list_.push_back(std::move(finding));
}

void Findings::minimise(FuzzFinding& finding) const {
  const std::string name = fuzzer_of(finding.input) + "-smaller.part";
  const Launch launch{.target = target_,
                      .folder = folder_,
                      .fuzzer = fuzzer_of(finding.input),
                      .arguments = {"-minimize_crash=1", "-runs=2000", "-max_total_time=1",
                                    "-exact_artifact_path=" + (kJobFolder / name).string(),
                                    kJobFolder / "findings" / finding.input.filename()},
                      .symbolizes = false};
  const fs::path smaller = folder_ / name;
  {
    // On a busy machine, the time may be up before the first smaller input.
    Job job(launch, kLongestShortJob);
    const auto deadline = Clock::now() + kMinimisingTime;
    while (!job.poll(kSecondsBetweenLooks) && !is_interrupted()) {
      if (Clock::now() > deadline && fs::exists(smaller)) break;
    }
  }
  if (!fs::exists(smaller)) return;
  // The smaller input may show another bug.
  const auto [log, failure, passed] = replay(target_, smaller);
  if (failure && failure->is_like(finding.failure)) {
    fs::rename(smaller, finding.input);
    write_file(log_of(finding.input), log);
    finding.failure = *failure;
  }
  fs::remove(smaller);
}

}  // namespace wilt
