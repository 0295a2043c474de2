// The views of `wilt fuzz`.
#pragma once

#include <string>

#include "wilt/fuzz/campaign/campaign.h"

namespace wilt {

// One line, without its end, on a campaign that is under way.
std::string progress_line(const Campaign& campaign, const CampaignResult& so_far);

// What the search must do without, and how to get it. Empty if nothing.
std::string instrumentation_note(const Campaign& campaign, const Instrumentation& has);

std::string replay_command(const Campaign& campaign, const FuzzFinding& finding);

std::string to_text(const Campaign& campaign, const CampaignResult& result, bool colour);
std::string to_json(const Campaign& campaign, const CampaignResult& result);

// Of one input that was run again: the result in a line, and the fuzzer's log if it failed.
std::string to_text(const Replay& replay);
std::string full_report(const Replay& replay);
std::string to_json(const Campaign& campaign, const std::filesystem::path& input,
                    const Replay& replay);

}  // namespace wilt
