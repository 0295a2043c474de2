// Turns the inputs that libFuzzer saved into distinct, minimised findings.
#pragma once

#include <vector>

#include "wilt/fuzz/campaign/job.h"
#include "wilt/fuzz/campaign/log.h"

namespace wilt {

struct FuzzFinding {
  FuzzFailure failure;
  std::filesystem::path input;  // INPUT.txt is its log
  double seconds = 0;           // into the campaign
};

// An input's name is its fuzzer's, a dash, and anything.
std::string fuzzer_of(const std::filesystem::path& input);

struct Replay {
  std::string log;
  std::optional<FuzzFailure> failure;
  bool passed = false;  // without a failure, it may still have been killed
};

// Runs one input in a fresh process.
Replay replay(const FuzzTarget& target, const std::filesystem::path& input);

// Those in a target's findings/ and crashes/.
std::vector<std::filesystem::path> failing_inputs(const std::filesystem::path& folder);

// The folder has corpus/FUZZER/, crashes/ for inputs not yet examined, and findings/. Each step
// is one rename, so that a kill loses no input.
class Findings {
 public:
  Findings(FuzzTarget target, std::filesystem::path folder)
      : target_(std::move(target)), folder_(std::move(folder)) {}

  // Examines what earlier campaigns left. An input that no longer fails joins the corpus.
  void resume(const std::vector<std::string>& fuzzers);

  // `log` is that of the job that saved `input`.
  void add(const std::filesystem::path& input, const std::string& log, double seconds);

  const std::vector<FuzzFinding>& list() const { return list_; }

 private:
  bool is_known(const FuzzFailure& failure, const std::filesystem::path& input) const;
  void keep(const std::filesystem::path& input, const std::string& log, FuzzFinding finding);
  void minimise(FuzzFinding& finding) const;

  FuzzTarget target_;
  std::filesystem::path folder_;
  std::vector<FuzzFinding> list_;
};

}  // namespace wilt
