// wilt measure: what core designs do on random keys, beside what was computed for them.
#include "wilt/checking/measure.h"

#include <algorithm>
#include <memory>

#include <nlohmann/json.hpp>

#include "wilt/base/error.h"
#include "wilt/base/files.h"
#include "wilt/base/text.h"
#include "wilt/cli/command.h"
#include "wilt/core/sizing.h"
#include "wilt/reports/plot.h"
#include "wilt/targets/builtin/core_target.h"

namespace wilt {
namespace {

using Json = nlohmann::ordered_json;
using Optionals = std::vector<std::optional<unsigned>>;

struct Request {
  std::vector<Design> designs;
  std::vector<uint64_t> capacities;
  std::vector<double> bits_per_key;
  Optionals block_bits, hashes;
  double precision = 0.01;
  uint64_t run_seed = 0;
  std::string json_path, svg_path;
};

// Among several designs, one that has no say in a parameter keeps its own value.
Optionals values_for(const Request& request, const Optionals& given, DesignLimits::Range allowed) {
  const bool fixed = request.designs.size() > 1 && allowed.least == allowed.most;
  return given.empty() || fixed ? Optionals{std::nullopt} : given;
}

std::vector<Shape> shapes_of(const Request& request) {
  std::vector<Shape> shapes;
  for (const Design design : request.designs) {
    const DesignLimits limits = limits_of(design);
    for (const auto width : values_for(request, request.block_bits, limits.block_bits)) {
      for (const uint64_t capacity : request.capacities) {
        for (const double bits : request.bits_per_key) {
          for (const auto hashes : values_for(request, request.hashes, limits.probes)) {
            shapes.push_back(shape_for_bits(capacity, bits, {design, width, hashes}));
          }
        }
      }
    }
  }
  return shapes;
}

constexpr std::string_view kRow =
    "{:<11} {:>11} {:>6} {:>5} {:>6} {:>9} {:>6} {:>9} {:>6} {:>7} {:>8} {:>5}\n";

std::string row(const Measurement& m) {
  const Shape& shape = m.shape;
  const auto of_blocks = [&](const std::string& text) { return shape.has_blocks() ? text : "-"; };
  const std::string interval = m.rate > 0
                                   ? fmt::format("±{:.1f}%", 100 * (m.rate_high / m.rate - 1))
                                   : "<" + percent(m.rate_high);
  return fmt::format(
      kRow, name_of(shape.design), grouped(shape.capacity),
      fmt::format("{:.2f}", shape.bits_per_key()), of_blocks(std::to_string(shape.block_bits)),
      shape.hashes, percent(m.rate), interval, percent(expected_rate(shape)),
      of_blocks(fmt::format("{:.2f}", m.load_spread)), of_blocks(fmt::format("{:.1f}", m.max_load)),
      of_blocks(fmt::format("{:.1f}%", 100 * m.overflow_share)),
      fmt::format("{:.2f}", m.lines_per_lookup));
}

Json to_json(const Measurement& m) {
  return {{"design", name_of(m.shape.design)},
          {"capacity", m.shape.capacity},
          {"bits_per_key", m.shape.bits_per_key()},
          {"block_bits", m.shape.has_blocks() ? m.shape.block_bits : 0},
          {"hashes", m.shape.hashes},
          {"rate", m.rate},
          {"rate_low", m.rate_low},
          {"rate_high", m.rate_high},
          {"computed_rate", expected_rate(m.shape)},
          {"load_spread", m.load_spread},
          {"max_load", m.max_load},
          {"overflow_share", m.overflow_share},
          {"lines_per_lookup", m.lines_per_lookup},
          {"filters", m.filters},
          {"lookups", m.lookups}};
}

// The rate against the first parameter that was given a list, with a line for each design.
Plot plot_of(const Request& request, const std::vector<Measurement>& results) {
  const auto x_of = [&](const Shape& shape) -> std::pair<Axis, double> {
    if (request.block_bits.size() > 1) return {{"bits a block", true}, 1.0 * shape.block_bits};
    if (request.capacities.size() > 1) return {{"keys", true}, 1.0 * shape.capacity};
    if (request.hashes.size() > 1) return {{"hashes"}, 1.0 * shape.hashes};
    return {{"bits a key"}, shape.bits_per_key()};
  };
  Plot plot{"Measured false-positive rate", x_of(results[0].shape).first, {"rate", true, true}, {}};
  for (const Measurement& m : results) {
    if (request.block_bits.size() > 1 && !m.shape.has_blocks()) continue;
    const std::string name(name_of(m.shape.design));
    if (plot.curves.empty() || plot.curves.back().name != name) plot.curves.push_back({name});
    plot.curves.back().x.push_back(x_of(m.shape).second);
    plot.curves.back().y.push_back(m.rate);
  }
  return plot;
}

int run(const Request& request) {
  const std::vector<Shape> shapes = shapes_of(request);
  FILE* out = request.json_path == "-" || request.svg_path == "-" ? stderr : stdout;
  fmt::print(out, kRow, "design", "keys", "bits", "block", "hashes", "rate", "95%", "computed",
             "spread", "fullest", "overflow", "lines");
  std::vector<Measurement> results;
  Json rows = Json::array();
  for (const Shape& shape : shapes) {
    results.push_back(measure(shape, request.precision, request.run_seed));
    rows.push_back(to_json(results.back()));
    fmt::print(out, "{}", row(results.back()));
    std::fflush(out);
  }
  if (!std::all_of(results.begin(), results.end(), std::mem_fn(&Measurement::precise))) {
    fmt::print(out,
               "An interval is wider than asked: its measurement reached the limit of work.\n");
  }
  fmt::print(out, "run seed {}\n", request.run_seed);
  Json result = rows.size() == 1 ? rows[0] : Json::object();
  result.update({{"run_seed", request.run_seed}, {"measurements", rows}});
  if (!request.json_path.empty()) write_file(request.json_path, result.dump(2) + "\n");
  if (!request.svg_path.empty()) write_file(request.svg_path, to_svg(plot_of(request, results)));
  return 0;
}

}  // namespace

Command measure_command() {
  const auto request = std::make_shared<Request>();
  const auto list = [](const char* name, const char* value, const char* help, auto& values,
                       auto parse) {
    return Option{name, value, help,
                  [&values, parse](const std::string& text) { values.push_back(parse(text)); },
                  Option::repeated};
  };
  return {
      "measure",
      "Measure the rate and the block loads of core designs",
      "wilt measure --design blocked --capacity 131072 --bits-per-key 16\n"
      "wilt measure --design blocked,packed --capacity 1e5 --bits-per-key 8,12,16 --svg rate.svg",
      {list("--design", "D,...", "Core designs", request->designs, parse_design),
       list("--capacity", "N,...", "The keys in a filter", request->capacities,
            [](auto& text) { return parse_count(text, 1, kMeasureBudget / 8); }),
       list("--bits-per-key", "B,...", "Its size, tables included", request->bits_per_key,
            [](auto& text) { return parse_number(text, 1, 256); }),
       list("--block-bits", "W,...", "The width of a block (default: 512)", request->block_bits,
            [](auto& text) { return parse_count(text, 256, 4096); }),
       list("--hashes", "K,...", "The bits that a key sets (default: the best number)",
            request->hashes, [](auto& text) { return parse_count(text, 1, 64); }),
       {"--precision", "F", "Half the interval's width, as a share of the rate (default: 0.01)",
        [=](const std::string& text) { request->precision = parse_number(text, 0.001, 0.5); }},
       output_option("--svg", "Plot the rates", request->svg_path),
       json_option(request->json_path),
       run_seed_option(request->run_seed)},
      [=] {
        if (request->designs.empty() || request->capacities.empty() ||
            request->bits_per_key.empty()) {
          throw Error(
              "give --design, --capacity and --bits-per-key, such as "
              "--design blocked --capacity 100000 --bits-per-key 16");
        }
        return run(*request);
      }};
}

}  // namespace wilt
