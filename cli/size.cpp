// wilt size: the bits a key that a rate costs.
#include <cmath>
#include <memory>

#include <nlohmann/json.hpp>

#include "wilt/base/files.h"
#include "wilt/base/text.h"
#include "wilt/cli/command.h"
#include "wilt/core/sizing.h"
#include "wilt/targets/builtin/core_target.h"

namespace wilt {
namespace {

using Json = nlohmann::ordered_json;

struct Request {
  Options options{Design::classic};
  std::optional<double> rate;
  std::optional<uint64_t> capacity;
  std::string json_path;
};

Json size_one(double rate, const Options& options, std::optional<uint64_t> capacity) {
  Json result{{"design", name_of(options.design)}, {"rate", rate}};
  if (!capacity) {
    const Cost cost = cost_of_rate(rate, options);
    result.update({{"bits_per_key", cost.bits_per_key}, {"hashes", cost.probes}});
    return result;
  }
  const Shape shape = shape_for_rate(*capacity, rate, options);
  result.update({{"bits_per_key", shape.bits_per_key()},
                 {"hashes", shape.hashes},
                 {"capacity", shape.capacity},
                 {"bytes", shape.bytes()},
                 {"computed_rate", expected_rate(shape)}});
  return result;
}

std::string describe_one(const Json& size) {
  std::string text = fmt::format("{} at {}: {:.2f} bits a key, {} hashes",
                                 size["design"].get<std::string>(), percent(size["rate"]),
                                 size["bits_per_key"].get<double>(), size["hashes"].get<int>());
  if (!size.contains("bytes")) return text + "\n";
  return text + fmt::format("; {} keys take {} bytes, for a computed rate of {}\n",
                            grouped(size["capacity"]), grouped(size["bytes"]),
                            percent(size["computed_rate"]));
}

// Rates from 2^-1 to 2^-20, against up to 16 hashes. A dash is a rate that cannot be met.
std::string size_table(const Request& request, Json& cells) {
  Options options = request.options;
  const DesignLimits::Range allowed = limits_of(options.design).probes;
  const unsigned least = options.hashes.value_or(allowed.least);
  const unsigned most = options.hashes.value_or(std::min<uint64_t>(allowed.most, 16));
  const auto width = [](unsigned hashes) { return hashes == 1 ? 11 : hashes == 2 ? 8 : 6; };
  std::string text = fmt::format("Bits a key for {}, by rate and number of hashes\nrate ",
                                 name_of(options.design));
  for (unsigned hashes = least; hashes <= most; ++hashes) {
    text += fmt::format(" {:>{}}", hashes, width(hashes) - 1);
  }
  for (int power = 1; power <= 20; ++power) {
    text += fmt::format("\n2^-{:<2}", power);
    for (unsigned hashes = least; hashes <= most; ++hashes) {
      options.hashes = hashes;
      std::string cell = "-";
      try {
        cells.push_back(size_one(std::ldexp(1, -power), options, request.capacity));
        cell = fmt::format("{:.1f}", cells.back()["bits_per_key"].get<double>());
      } catch (const std::invalid_argument&) {
      }
      text += fmt::format(" {:>{}}", cell, width(hashes) - 1);
    }
  }
  return text + "\n";
}

int run(const Request& request) {
  validate(request.options);
  Json result;
  std::string text;
  if (request.rate) {
    result = size_one(*request.rate, request.options, request.capacity);
    text = describe_one(result);
  } else {
    text = size_table(request, result["table"] = Json::array());
  }
  if (request.json_path != "-") fmt::print("{}", text);
  if (!request.json_path.empty()) write_file(request.json_path, result.dump(2) + "\n");
  return 0;
}

}  // namespace

Command size_command() {
  const auto request = std::make_shared<Request>();
  return {
      "size",
      "Compute the bits a key that a false-positive rate costs",
      "wilt size --rate 0.01\n"
      "wilt size --rate 1e-4 --design blocked --capacity 1e6\n"
      "wilt size",
      {{"--rate", "P", "The false-positive rate (default: print the whole table)",
        [=](const std::string& value) { request->rate = parse_rate(value); }},
       {"--hashes", "K", "The bits that a key sets (default: the best number)",
        [=](const std::string& value) { request->options.hashes = parse_count(value, 1, 64); }},
       {"--design", "D", "A core design (default: classic)",
        [=](const std::string& value) { request->options.design = parse_design(value); }},
       {"--capacity", "N", "The number of keys (default: the limit of many)",
        [=](const std::string& value) { request->capacity = parse_count(value, 1, kMostKeys); }},
       {"--block-bits", "W", "The width of a block (default: 512)",
        [=](const std::string& value) {
          request->options.block_bits = parse_count(value, 256, 4096);
        }},
       json_option(request->json_path)},
      [=] { return run(*request); }};
}

}  // namespace wilt
