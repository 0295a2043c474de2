// wilt inspect: what the filters in a user's own files show.
#include "wilt/reports/inspect.h"

#include <memory>

#include "wilt/base/error.h"
#include "wilt/base/files.h"
#include "wilt/base/text.h"
#include "wilt/cli/command.h"
#include "wilt/inspect/find_files.h"

namespace wilt {
namespace {

struct InspectArguments {
  std::vector<std::string> paths;
  std::optional<double> rate;
  std::string json_path, html_path;
};

int run(const InspectArguments& arguments) {
  // As `--json *.sst` would have it.
  for (const std::string& output : {arguments.json_path, arguments.html_path}) {
    if (!std::filesystem::is_regular_file(output) ||
        find_files({output}).at(0).format == FileFormat::unreadable)
      continue;
    throw Error(output + " is a file to inspect, and would be overwritten: choose another path");
  }
  const Inspection inspection = inspect(arguments.paths, arguments.rate);
  if (!arguments.json_path.empty()) write_file(arguments.json_path, to_json(inspection));
  if (!arguments.html_path.empty()) write_file(arguments.html_path, to_html(inspection));
  FILE* out = stream_beside({arguments.json_path, arguments.html_path});
  if (!inspection.filters().empty()) write_stream(out, to_text(inspection, use_colour(out)));
  for (const std::string& gap : gaps_in(inspection)) {
    write_stream(stderr, "wilt: " + printable(gap) + '\n');
  }
  return static_cast<int>(verdict_of(inspection));
}

}  // namespace

Command inspect_command() {
  const auto arguments = std::make_shared<InspectArguments>();
  return {"inspect",
          "Look for chosen keys in the filters of your own files, and exit 1 if there are any",
          "  wilt inspect /var/lib/app/rocksdb --html filters.html\n"
          "  wilt inspect events.parquet seen.wilt --rate 2%",
          {{"FILE", "", "A RocksDB table, a Parquet file, a filter saved by wilt, or a folder",
            [=](const std::string& path) { arguments->paths.push_back(path); }, Parameter::many},
           {"--rate", "P", "Also exit 1 if a filter's rate is above this",
            [=](const std::string& text) { arguments->rate = parse_rate(text); }},
           json_option(arguments->json_path),
           output_option("--html", "Write the result as one page", arguments->html_path)},
          [=] { return run(*arguments); }};
}

}  // namespace wilt
