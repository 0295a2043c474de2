// wilt size: the bits a key that a rate costs.
#include "wilt/reports/size.h"

#include <memory>

#include "wilt/base/files.h"
#include "wilt/cli/command.h"
#include "wilt/targets/builtin/core_target.h"

namespace wilt {
namespace {

struct SizeArguments {
  Options options{Design::classic};
  std::optional<double> rate;
  std::optional<uint64_t> capacity;
  std::string json_path;
};

void show(const auto& result, const std::string& json_path) {
  if (json_path != "-") write_stream(stdout, to_text(result));
  if (!json_path.empty()) write_file(json_path, to_json(result));
}

int run(const SizeArguments& arguments) {
  if (arguments.rate) {
    show(size_for(*arguments.rate, arguments.options, arguments.capacity), arguments.json_path);
  } else {
    show(size_table(arguments.options, arguments.capacity), arguments.json_path);
  }
  return 0;
}

}  // namespace

Command size_command() {
  const auto arguments = std::make_shared<SizeArguments>();
  return {
      "size",
      "Compute the bits a key that a false-positive rate costs",
      "wilt size --rate 0.01\n"
      "wilt size --rate 1e-4 --design blocked --capacity 1e6\n"
      "wilt size",
      {{"--rate", "P", "The false-positive rate (default: print the whole table)",
        [=](const std::string& value) { arguments->rate = parse_rate(value); }},
       {"--hashes", "K",
        "The bits that a key sets, or of its fingerprint (default: the best number)",
        [=](const std::string& value) {
          arguments->options.hashes = parse_count(value, 1, kMostHashes);
        }},
       {"--design", "D", "A core design (default: classic)",
        [=](const std::string& value) { arguments->options.design = parse_design(value); }},
       {"--capacity", "N", "The number of keys (default: the limit of many)",
        [=](const std::string& value) { arguments->capacity = parse_count(value, 1, kMostKeys); }},
       {"--block-bits", "W", "The width of a block (default: 512)",
        [=](const std::string& value) {
          arguments->options.block_bits = parse_count(value, kLeastBlockBits, kMostBlockBits);
        }},
       json_option(arguments->json_path)},
      [=] { return run(*arguments); }};
}

}  // namespace wilt
