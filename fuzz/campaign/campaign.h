// Shares a stretch of time among the fuzzers of a target, and gathers what they find.
#pragma once

#include <functional>

#include "wilt/fuzz/campaign/findings.h"

namespace wilt {

struct Campaign {
  FuzzTarget target;
  std::filesystem::path dir = "wilt-fuzz";
  double seconds = 60;
  unsigned jobs = 1;
  uint64_t run_seed = 0;
  std::string program = "wilt";  // as replay commands should call it
};

struct FuzzerCounts {
  std::string name;
  Counts counts;
  double seconds = 0;
  bool has_stored = false;
};

// What the target's code was compiled with.
struct Instrumentation {
  bool coverage = false, asan = false, ubsan = false;
  bool can_be_added = false;  // by building it again
};

inline constexpr std::string_view kHowToInstrument =
    "build it with clang and -fsanitize=address,undefined,fuzzer-no-link";

struct CampaignResult {
  double seconds = 0;
  std::vector<FuzzerCounts> fuzzers;
  std::vector<FuzzFinding> findings;
  Instrumentation instrumentation;
  bool interrupted = false;

  Counts total() const;
};

// The fuzzers that apply. Throws Error if this build has none, or the target cannot be opened.
std::vector<std::string> fuzzer_names(const FuzzTarget& target);

Instrumentation instrumentation_of(const std::string& target);

// As replay(), for a file that the user names. Throws Error unless it ran, on a target that it
// fits.
Replay replay_file(const FuzzTarget& target, const std::filesystem::path& input);

// Ends early at SIGINT or SIGTERM. `progress` is called several times a second.
CampaignResult run_campaign(const Campaign& campaign,
                            const std::function<void(const CampaignResult&)>& progress);

}  // namespace wilt
