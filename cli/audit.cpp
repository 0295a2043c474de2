// wilt audit
#include "wilt/audit/audit.h"

#include <cerrno>
#include <memory>

#include <fmt/format.h>

#include "wilt/base/error.h"
#include "wilt/base/files.h"
#include "wilt/cli/command.h"
#include "wilt/cli/progress_line.h"
#include "wilt/reports/reports.h"
#include "wilt/targets/catalog.h"

namespace wilt {
namespace {

struct Arguments {
  Audit audit;
  std::optional<uint64_t> capacity;
  std::optional<double> rate;
  std::string json, junit, html;
};

Threat parse_threat(const std::string& text) {
  for (const Threat threat : {Threat::none, Threat::chosen_keys, Threat::observer}) {
    if (text == name_of(threat)) return threat;
  }
  throw Error("choose none, chosen-keys or observer");
}

void parse_shard(const std::string& text, Selection& selection) {
  const size_t slash = text.find('/');
  if (slash == std::string::npos) throw Error("give I/N, such as 1/4 for the first of four");
  selection.shards = parse_count(text.substr(slash + 1), 1, 1000);
  selection.shard = parse_count(text.substr(0, slash), 1, selection.shards);
}

Report run_with_progress(const Audit& audit) {
  ProgressLine line;
  return run_audit(
      audit, [&](const Progress& progress) { line.show(to_text(progress), progress.seconds); });
}

int run(Arguments& arguments) {
  Audit& audit = arguments.audit;
  if (arguments.capacity.has_value() != arguments.rate.has_value()) {
    throw Error("--capacity and --rate name one setting: give both");
  }
  if (arguments.capacity) audit.setting = {*arguments.capacity, *arguments.rate};
  audit.program = program_invocation_name;
  parse_target_name(audit.target);

  const Report report = run_with_progress(audit);
  bool prints_table = true;
  for (const auto& [path, view] : {std::pair{arguments.json, &to_json},
                                   {arguments.junit, &to_junit},
                                   {arguments.html, &to_html}}) {
    if (!path.empty()) write_file(path, view(report));
    prints_table &= path != "-";
  }
  if (prints_table) fmt::print("{}", to_text(report, use_colour()));
  const Verdict verdict = verdict_of(report);
  if (verdict == Verdict::incomplete) {
    const Gap gap = gaps_in(report).front();
    const bool refused = gap.result->outcome.reason == Reason::refused && audit.options.empty();
    const std::string hint = refused ? or_its_options(audit.target) : "";
    throw Error("incomplete: " + describe(gap) + (hint.empty() ? "" : "; choose another" + hint));
  }
  return static_cast<int>(verdict);
}

}  // namespace

Command audit_command() {
  const auto arguments = std::make_shared<Arguments>();
  Arguments& a = *arguments;
  Audit& audit = a.audit;
  using Text = const std::string&;
  return {
      "audit",
      "Check that a filter keeps its promises, and exit 1 if it does not",
      "  wilt audit ./my_filter.so --threat none --junit wilt.xml\n"
      "  wilt audit 'pipe:python3 server.py' --only 'keys.*'\n"
      "  wilt audit rocksdb --set bits=16 --html report.html",
      {{"TARGET", "", "A name from `wilt targets`, a plugin's path, or pipe:COMMAND",
        [&](Text v) { audit.target = v; }, Parameter::required},
       set_option(audit.options),
       {"--threat", "T", "none, chosen-keys (the default) or observer",
        [&](Text v) { audit.selection.threat = parse_threat(v); }},
       {"--deep", "", "Add filters past 2^32 bits and rates down to 10^-7; takes minutes",
        [&](Text) { audit.selection.deep = true; }},
       input_option("--keys", "Also test your own keys; - is standard input", audit.keys_path),
       {"--capacity", "N", "Also test your own setting: this many keys",
        [&](Text v) { a.capacity = parse_count(v, 1, 10'000'000'000); }},
       {"--rate", "P", "... at this false-positive rate", [&](Text v) { a.rate = parse_rate(v); }},
       {"--against", "TARGET", "Also exchange saved filters with this other version, build or port",
        [&](Text v) {
          parse_target_name(v);
          audit.against = v;
        }},
       {"--only", "GLOB", "Run only these checks; `wilt checks` lists them",
        [&](Text v) { audit.selection.only.push_back(v); }, Parameter::repeated},
       {"--accept", "ID", "Show this finding, but do not fail on it",
        [&](Text v) { audit.accepted.push_back(v); }, Parameter::repeated},
       {"--shard", "I/N", "Run the Ith of N parts",
        [&](Text v) { parse_shard(v, audit.selection); }},
       {"--time-limit", "SECONDS", "End a check that needs longer, and leave the audit incomplete",
        [&](Text v) { audit.time_limit = parse_number(v, 0.1, 1e6); }},
       {"--jobs", "N", "Checks to run at once (default: by the cores)",
        [&](Text v) { audit.jobs = parse_count(v, 1, kMostJobs); }},
       {"--repeat", "N", "Run each check N times, and say how often it failed",
        [&](Text v) { audit.repeat = parse_count(v, 1, 1000); }},
       {"--cases", "DIR", "Write cases that are too long to show here (default wilt-cases)",
        [&](Text v) {
          if (v.empty()) throw Error("give a path");
          audit.cases_folder = v;
        }},
       run_seed_option(audit.run_seed),
       json_option(a.json),
       output_option("--junit", "Write the result as JUnit XML", a.junit),
       output_option("--html", "Write the result as one self-contained page", a.html)},
      [arguments] { return run(*arguments); }};
}

}  // namespace wilt
