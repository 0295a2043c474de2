#include "wilt/reports/campaign.h"

#include <algorithm>
#include <sstream>

#include "wilt/base/text.h"
#include "wilt/reports/colour.h"

namespace wilt {
namespace {

constexpr std::string_view kRow = "{:<12} {:>12} {:>9} {:>7} {:>7}\n";

std::string per_second(uint64_t executions, double seconds) {
  return grouped(seconds > 0 ? executions / seconds : 0);
}

std::string printable_lines(const std::string& text, std::string_view indent) {
  std::istringstream lines(text);
  std::string result;
  for (std::string line; std::getline(lines, line);) {
    result += fmt::format("{}{}\n", indent, printable(line));
  }
  return result;
}

}  // namespace

std::string progress_line(const Campaign& campaign, const CampaignResult& so_far) {
  const Counts total = so_far.total();
  return fmt::format("[{:.0f}/{:.0f} s] {} executions/s, {} edges, corpus {}, findings {}",
                     so_far.seconds, campaign.seconds, per_second(total.executions, so_far.seconds),
                     grouped(total.edges), grouped(total.corpus), so_far.findings.size());
}

std::string instrumentation_note(const Campaign& campaign, const Instrumentation& has) {
  std::vector<std::string> missing;
  if (!has.coverage) missing.emplace_back("coverage guidance");
  if (!has.asan) missing.emplace_back("ASan");
  if (!has.ubsan) missing.emplace_back("UBSan");
  if (missing.empty()) return "";
  if (!has.can_be_added) {
    return "this target is not instrumented, so no coverage guides the search, and only memory "
           "errors that crash are seen";
  }
  return fmt::format("{} is fuzzed without {}: {}", printable(campaign.target.name),
                     fmt::join(missing, ", "), kHowToInstrument);
}

std::string replay_command(const Campaign& campaign, const FuzzFinding& finding) {
  std::vector<std::string> words = {campaign.program, "fuzz"};
  if (!campaign.target.name.empty()) words.push_back(campaign.target.name);
  add_set_words(words, campaign.target.options);
  words.insert(words.end(), {"--replay", finding.input});
  return shell_command(words);
}

std::string to_text(const Campaign& campaign, const CampaignResult& result, bool colour) {
  std::string text = fmt::format(kRow, "fuzzer", "executions", "a second", "edges", "corpus");
  for (const FuzzerCounts& fuzzer : result.fuzzers) {
    const Counts& counts = fuzzer.counts;
    text += fmt::format(kRow, fuzzer.name, grouped(counts.executions),
                        per_second(counts.executions, fuzzer.seconds), grouped(counts.edges),
                        grouped(counts.corpus));
  }
  for (const FuzzFinding& finding : result.findings) {
    text += fmt::format("\n{} {}\n{}  input:  {}\n  replay: {}\n", styled("FAIL", kRed, colour),
                        finding.failure.summary, printable_lines(finding.failure.example, "    "),
                        printable(finding.input.string()), replay_command(campaign, finding));
  }
  const size_t count = result.findings.size();
  return text + fmt::format("\n{} in {:.0f} s{}. Run seed {}. The same command resumes from {}\n",
                            count == 0 ? "No findings" : counted(count, "finding"), result.seconds,
                            result.interrupted ? ", interrupted" : "", campaign.run_seed,
                            printable(campaign.dir.string()));
}

std::string to_text(const Replay& replay) {
  return replay.failure ? fmt::format("FAIL {}\n", replay.failure->summary)
                        : "This input does not fail.\n";
}

std::string full_report(const Replay& replay) {
  return replay.failure ? printable_lines(replay.log, "") : "";
}

}  // namespace wilt
