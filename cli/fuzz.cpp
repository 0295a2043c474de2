// wilt fuzz
#include <cerrno>
#include <memory>
#include <utility>

#include <unistd.h>

#include "wilt/base/error.h"
#include "wilt/base/files.h"
#include "wilt/cli/command.h"
#include "wilt/core/detail/parallel.h"
#include "wilt/fuzz/campaign/folder.h"
#include "wilt/reports/campaign.h"
#include "wilt/reports/colour.h"

namespace wilt {
namespace {

struct FuzzArguments {
  Campaign campaign{.jobs = core_count(), .program = program_invocation_name};
  std::string json, replay;
};

// A terminal gets one line that changes, and a log a new one now and then.
class CampaignProgress {
 public:
  explicit CampaignProgress(const Campaign& campaign) : campaign_(campaign) {}

  void show(const CampaignResult& so_far) {
    if (!std::exchange(has_started_, true)) {
      const std::string note = instrumentation_note(campaign_, so_far.instrumentation);
      if (!note.empty()) write_stream(stderr, "wilt: " + note + '\n');
    }
    if (so_far.seconds < last_shown_ + (live_ ? kSecondsOnTerminal : kSecondsInLog)) return;
    last_shown_ = so_far.seconds;
    const std::string line = progress_line(campaign_, so_far);
    write_stream(stderr, live_ ? kEraseLine + line : line + '\n');
  }

  void end() const {
    if (live_) write_stream(stderr, kEraseLine);
  }

 private:
  static constexpr double kSecondsOnTerminal = 0.25, kSecondsInLog = 10;

  const Campaign& campaign_;
  const bool live_ = isatty(STDERR_FILENO) == 1;
  bool has_started_ = false;
  double last_shown_ = 0;
};

int run_replay(const FuzzArguments& arguments) {
  const Replay replay = replay_file(arguments.campaign.target, arguments.replay);
  write_stream(stderr, full_report(replay));
  if (!arguments.json.empty())
    write_file(arguments.json, to_json(arguments.campaign, arguments.replay, replay));
  if (arguments.json != "-") write_stream(stdout, to_text(replay));
  return replay.failure ? 1 : 0;
}

int run(const FuzzArguments& arguments) {
  const Campaign& campaign = arguments.campaign;
  if (!arguments.json.empty() && lies_among_inputs(campaign.dir, arguments.json)) {
    throw Error(fmt::format("--json {}: a campaign keeps its inputs there: choose another path",
                            arguments.json));
  }
  if (campaign.target.name.empty() && !campaign.target.options.empty()) {
    throw Error("--set gives an option to a target: name one");
  }
  if (!arguments.replay.empty()) return run_replay(arguments);
  CampaignProgress progress(campaign);
  const CampaignResult result =
      run_campaign(campaign, [&](const CampaignResult& so_far) { progress.show(so_far); });
  progress.end();
  if (!arguments.json.empty()) write_file(arguments.json, to_json(campaign, result));
  if (arguments.json != "-") write_stream(stdout, to_text(campaign, result, use_colour()));
  return result.findings.empty() ? 0 : 1;
}

}  // namespace

Command fuzz_command() {
  const auto arguments = std::make_shared<FuzzArguments>();
  FuzzArguments& a = *arguments;
  using Text = const std::string&;
  const auto given = [](Text v) { return v.empty() ? throw Error("an empty name: give one") : v; };
  return {"fuzz",
          "Search for lost keys and crashes with libFuzzer, and exit 1 if there are any",
          "  wilt fuzz ./my_filter.so --time 600\n"
          "  wilt fuzz zoo:counter-wraps --time 5\n"
          "  wilt fuzz --jobs 4 --dir campaign",
          {{"TARGET", "", "As for `wilt audit`; without one, wilt's own filter and parsers",
            [&a, given](Text v) { a.campaign.target.name = given(v); }},
           set_option(a.campaign.target.options),
           {"--time", "SECONDS", "How long to search (default 60)",
            [&](Text v) { a.campaign.seconds = parse_number(v, 1, 1e8); }},
           {"--jobs", "N", "Processes to run at once (default: by the cores)",
            [&](Text v) { a.campaign.jobs = parse_count(v, 1, kMostJobs); }},
           {"--dir", "DIR",
            "Keep the corpus and findings here, and resume from them (default wilt-fuzz)",
            [&a, given](Text v) { a.campaign.dir = given(v); }},
           input_option("--replay", "Run only this input, and show the full report", a.replay),
           run_seed_option(a.campaign.run_seed),
           json_option(a.json)},
          [arguments] { return run(*arguments); }};
}

}  // namespace wilt
