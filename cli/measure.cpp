// wilt measure: what core designs do on random keys, beside what was computed for them.
#include "wilt/reports/measure.h"

#include <memory>

#include "wilt/base/error.h"
#include "wilt/base/files.h"
#include "wilt/cli/command.h"
#include "wilt/targets/builtin/core_target.h"

namespace wilt {
namespace {

// An interval needs several filters, and all of them must fit the budget.
constexpr uint64_t kMostMeasuredKeys = kMeasureBudget / 8;

struct MeasureArguments {
  Sweep sweep;
  double precision = 0.01;
  uint64_t run_seed = 0;
  std::string json_path, svg_path;
};

int run(const MeasureArguments& arguments) {
  const Sweep& sweep = arguments.sweep;
  if (sweep.designs.empty() || sweep.capacities.empty() || sweep.bits_per_key.empty()) {
    throw Error(
        "give --design, --capacity and --bits-per-key, such as "
        "--design blocked --capacity 100000 --bits-per-key 16");
  }
  const std::vector<Shape> shapes = shapes_of(sweep);
  FILE* out = stream_beside({arguments.json_path, arguments.svg_path});
  write_stream(out, measurement_heading());
  std::vector<Measurement> results;
  for (const Shape& shape : shapes) {
    results.push_back(measure(shape, arguments.precision, arguments.run_seed));
    write_stream(out, measurement_row(results.back()));
  }
  write_stream(out, measurement_footer(results, arguments.run_seed));
  if (!arguments.json_path.empty())
    write_file(arguments.json_path, to_json(results, arguments.run_seed));
  if (!arguments.svg_path.empty()) write_file(arguments.svg_path, to_svg(sweep, results));
  return 0;
}

template <class Number>
Parameter list_option(const char* name, const char* value, const char* help,
                      std::vector<Number>& list,
                      Number (*parse)(const std::string&, Number, Number), uint64_t least,
                      uint64_t most) {
  return {name, value, help,
          [=, &list](const std::string& text) {
            for (const std::string& item : split_numbers(text, most))
              list.push_back(parse(item, least, most));
          },
          Parameter::numbers};
}

}  // namespace

Command measure_command() {
  const auto arguments = std::make_shared<MeasureArguments>();
  Sweep& sweep = arguments->sweep;
  return {
      "measure",
      "Measure the rate and the block loads of core designs",
      "wilt measure --design blocked --capacity 131072 --bits-per-key 16\n"
      "wilt measure --design blocked,packed --capacity 1e5 --bits-per-key 8,12,16 --svg rate.svg",
      {{"--design", "D", "Core designs",
        [&](const std::string& text) { sweep.designs.push_back(parse_design(text)); },
        Parameter::repeated},
       list_option("--capacity", "N", "The keys in a filter", sweep.capacities, parse_count, 1,
                   kMostMeasuredKeys),
       list_option("--bits-per-key", "B", "Its size, tables included", sweep.bits_per_key,
                   parse_number, 1, kMostBitsPerKey),
       list_option("--block-bits", "W", "The width of a block (default: 512)", sweep.block_bits,
                   parse_count, kLeastBlockBits, kMostBlockBits),
       list_option("--hashes", "K",
                   "The bits that a key sets, or of its fingerprint (default: the best number)",
                   sweep.probes, parse_count, 1, kMostHashes),
       {"--precision", "F", "Half the interval's width, as a share of the rate (default: 0.01)",
        [=](const std::string& text) { arguments->precision = parse_fraction(text, 0.001, 0.5); }},
       output_option("--svg", "Plot the rates", arguments->svg_path),
       json_option(arguments->json_path),
       run_seed_option(arguments->run_seed)},
      [=] { return run(*arguments); }};
}

}  // namespace wilt
