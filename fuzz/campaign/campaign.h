// Shares a stretch of time among the fuzzers of a target, and gathers what they find.
#pragma once

#include <functional>

#include "wilt/fuzz/campaign/findings.h"

namespace wilt {

struct Campaign {
  std::string target;  // empty: wilt's own code
  std::filesystem::path dir = "wilt-fuzz";
  double seconds = 60;
  unsigned jobs = 1;
  uint64_t run_seed = 0;
};

struct FuzzerCounts {
  std::string name;
  Counts counts;
  double seconds = 0;
  bool has_stored = false;
};

struct CampaignResult {
  double seconds = 0;
  std::vector<FuzzerCounts> fuzzers;
  std::vector<FuzzFinding> findings;

  Counts total() const;
};

// The fuzzers that apply. Throws Error if this build has none, or the target cannot be opened.
std::vector<std::string> fuzzer_names(const std::string& target);

// What a campaign on this target must do without, and how to get it. Empty if nothing.
std::string what_is_missing(const std::string& target);

// Ends early at SIGINT or SIGTERM. `progress` is called several times a second.
CampaignResult run_campaign(const Campaign& campaign,
                            const std::function<void(const CampaignResult&)>& progress);

}  // namespace wilt
