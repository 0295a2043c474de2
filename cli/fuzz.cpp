// wilt fuzz
#include <cerrno>
#include <memory>
#include <sstream>

#include <nlohmann/json.hpp>
#include <unistd.h>

#include "wilt/base/error.h"
#include "wilt/base/files.h"
#include "wilt/base/text.h"
#include "wilt/cli/command.h"
#include "wilt/core/detail/parallel.h"
#include "wilt/fuzz/campaign/campaign.h"
#include "wilt/reports/colour.h"

namespace wilt {
namespace {

struct Arguments {
  Campaign campaign{.jobs = core_count()};
  std::string json, replay;
};

std::string replay_command(const Campaign& campaign, const FuzzFinding& finding) {
  std::vector<std::string> words = {program_invocation_name, "fuzz"};
  if (!campaign.target.empty()) words.push_back(campaign.target);
  words.insert(words.end(), {"--replay", finding.input});
  return shell_command(words);
}

std::string printable_lines(const std::string& text, std::string_view indent) {
  std::istringstream lines(text);
  std::string result;
  for (std::string line; std::getline(lines, line);)
    result += fmt::format("{}{}\n", indent, printable(line));
  return result;
}

std::string to_text(const Campaign& campaign, const CampaignResult& result) {
  constexpr std::string_view kRow = "{:<12} {:>12} {:>9} {:>7} {:>7}\n";
  std::string text = fmt::format(kRow, "fuzzer", "executions", "a second", "edges", "corpus");
  for (const auto& [name, counts, seconds, stored] : result.fuzzers) {
    text += fmt::format(kRow, name, grouped(counts.executions),
                        grouped(counts.executions / std::max(seconds, 0.01)),
                        grouped(counts.coverage), grouped(counts.corpus));
  }
  for (const FuzzFinding& finding : result.findings) {
    text +=
        fmt::format("\n{} {}\n{}  input:  {}\n  replay: {}\n", styled("FAIL", kRed, use_colour()),
                    finding.failure.summary, printable_lines(finding.failure.example, "    "),
                    printable(finding.input.string()), replay_command(campaign, finding));
  }
  const size_t count = result.findings.size();
  return text + fmt::format(
                    "\n{} finding{} in {:.0f} s{}. Run seed {}. The same command resumes from {}\n",
                    count == 0 ? "No" : grouped(count), count == 1 ? "" : "s", result.seconds,
                    is_interrupted() ? ", interrupted" : "", campaign.run_seed,
                    printable(campaign.dir.string()));
}

std::string to_json(const Campaign& campaign, const CampaignResult& result,
                    const std::string& note) {
  using Json = nlohmann::ordered_json;
  Json json = {{"target", campaign.target},
               {"run_seed", campaign.run_seed},
               {"seconds", result.seconds},
               {"executions", result.total().executions},
               {"findings", Json::array()}};
  if (!note.empty()) json["note"] = note;
  for (const auto& [name, counts, seconds, stored] : result.fuzzers) {
    json["fuzzers"].push_back({{"name", name},
                               {"seconds", seconds},
                               {"executions", counts.executions},
                               {"edges", counts.coverage},
                               {"corpus", counts.corpus}});
  }
  for (const FuzzFinding& finding : result.findings) {
    json["findings"].push_back({{"summary", finding.failure.summary},
                                {"case", finding.failure.example},
                                {"input", finding.input.string()},
                                {"replay", replay_command(campaign, finding)},
                                {"seconds", finding.seconds}});
  }
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

int run_replay(const std::string& target, const std::filesystem::path& input) {
  const std::vector<std::string> names = fuzzer_names(target);
  if (!std::filesystem::is_regular_file(input)) {
    throw Error(fmt::format("there is no file {}: check the path", input.string()));
  }
  if (std::count(names.begin(), names.end(), fuzzer_of(input)) == 0) {
    throw Error(
        fmt::format("{} is not an input for this target: give a file whose name starts with its "
                    "fuzzer's, as in {}-1",
                    input.string(), names.front()));
  }
  const std::string log = replay(target, input);
  const std::optional<FuzzFailure> failure = failure_in(log);
  if (!failure && text_after(log, "Executed ").empty())
    throw Error("the replay did not finish: run it again");
  if (failure) fmt::print(stderr, "{}", printable_lines(log, ""));
  fmt::print("{}\n", failure ? "FAIL " + failure->summary : "This input does not fail.");
  return failure ? 1 : 0;
}

int run(const Arguments& arguments) {
  const Campaign& campaign = arguments.campaign;
  if (!arguments.replay.empty()) return run_replay(campaign.target, arguments.replay);

  // A terminal gets one line that changes, and a log a new one every ten seconds.
  const bool live = isatty(STDERR_FILENO) == 1;
  std::optional<std::string> note;
  double next_line = live ? 0 : 10;
  const CampaignResult result = run_campaign(campaign, [&](const CampaignResult& now) {
    if (!note) {
      note = what_is_missing(campaign.target);
      if (!note->empty()) fmt::print(stderr, "wilt: {}\n", *note);
    }
    if (now.seconds < next_line) return;
    next_line = now.seconds + (live ? 0.25 : 10);
    const Counts total = now.total();
    fmt::print(stderr, "{}[{:.0f}/{:.0f} s] {} executions/s, {} edges, corpus {}, findings {}{}",
               live ? "\r\x1b[K" : "", now.seconds, campaign.seconds,
               grouped(total.executions / std::max(now.seconds, 0.01)), grouped(total.coverage),
               grouped(total.corpus), now.findings.size(), live ? "" : "\n");
  });
  if (live) fmt::print(stderr, "\r\x1b[K");
  if (!arguments.json.empty())
    write_file(arguments.json, to_json(campaign, result, note.value_or("")));
  if (arguments.json != "-") fmt::print("{}", to_text(campaign, result));
  return result.findings.empty() ? 0 : 1;
}

}  // namespace

Command fuzz_command() {
  const auto arguments = std::make_shared<Arguments>();
  Arguments& a = *arguments;
  using Text = const std::string&;
  const auto given = [](Text v) { return v.empty() ? throw Error("an empty name: give one") : v; };
  return {"fuzz",
          "Search for lost keys and crashes with libFuzzer, and exit 1 if there are any",
          "  wilt fuzz ./my_filter.so --time 600\n"
          "  wilt fuzz zoo:counter-wraps --time 5\n"
          "  wilt fuzz --jobs 4 --dir campaign",
          {{"TARGET", "", "As for `wilt audit`; without one, wilt's own filter and parsers",
            [&a, given](Text v) { a.campaign.target = given(v); }},
           {"--time", "SECONDS", "How long to search (default 60)",
            [&](Text v) { a.campaign.seconds = parse_number(v, 1, 1e8); }},
           {"--jobs", "N", "Processes to run at once (default: by the cores)",
            [&](Text v) { a.campaign.jobs = parse_count(v, 1, 256); }},
           {"--dir", "DIR",
            "Keep the corpus and findings here, and resume from them (default wilt-fuzz)",
            [&a, given](Text v) { a.campaign.dir = given(v); }},
           {"--replay", "FILE", "Run only this input, and show the full report",
            [&a, given](Text v) { a.replay = given(v); }},
           run_seed_option(a.campaign.run_seed),
           json_option(a.json)},
          [arguments] { return run(*arguments); }};
}

}  // namespace wilt
