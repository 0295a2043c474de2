// wilt demo: the story of chosen keys in one screen, from live measurements.
#include "wilt/reports/demo.h"

#include <memory>

#include "wilt/base/files.h"
#include "wilt/cli/command.h"
#include "wilt/targets/catalog.h"

namespace wilt {
namespace {

struct DemoArguments {
  uint64_t run_seed = 0;
  std::string json_path, html_path;
};

int run(const DemoArguments& arguments) {
  const std::unique_ptr<Target> ours = open_target("wilt"), rocksdb = open_target("rocksdb");
  FILE* out = stream_beside({arguments.json_path, arguments.html_path});
  const bool colour = use_colour(out);
  Demo demo{.run_seed = arguments.run_seed};
  write_stream(out, demo_opening(demo));
  measure_demo(demo, *ours, *rocksdb,
               [&](DemoStep step) { write_stream(out, demo_step(demo, step, colour)); });
  write_stream(out, demo_closing(demo, colour));
  if (!arguments.json_path.empty()) write_file(arguments.json_path, to_json(demo));
  if (!arguments.html_path.empty()) write_file(arguments.html_path, to_html(demo));
  return 0;
}

}  // namespace

Command demo_command() {
  const auto arguments = std::make_shared<DemoArguments>();
  return {"demo",
          "Flood a block, pollute a real RocksDB, and see what a secret seed does",
          "wilt demo\nwilt demo --html demo.html",
          {output_option("--html", "Tell the whole story on one page", arguments->html_path),
           json_option(arguments->json_path), run_seed_option(arguments->run_seed)},
          [=] { return run(*arguments); }};
}

}  // namespace wilt
