#include "wilt/cli/command.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <random>

#include <unistd.h>

#include "wilt/base/error.h"
#include "wilt/base/files.h"
#include "wilt/base/text.h"

namespace wilt {
namespace {

template <class Number>
std::optional<Number> parse(const std::string& text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

}  // namespace

uint64_t parse_count(const std::string& text, uint64_t least, uint64_t most) {
  std::string digits = text;
  std::erase(digits, ',');
  std::optional<uint64_t> count = parse<uint64_t>(digits);
  if (count && digits != text && grouped(*count) != text) count.reset();
  if (const auto real = parse<double>(text);
      !count && real && *real >= 0 && *real <= 0x1p53 && *real == std::floor(*real)) {
    count = static_cast<uint64_t>(*real);
  }
  if (!count || *count < least || *count > most) {
    throw Error(fmt::format("give a whole number from {} to {}", grouped(least), grouped(most)));
  }
  return *count;
}

double parse_number(const std::string& text, double least, double most) {
  const std::optional<double> number = parse<double>(text);
  if (number && *number >= least && *number <= most) return *number;
  throw Error(fmt::format("give a number from {} to {}", least, most));
}

double parse_rate(const std::string& text) {
  const std::optional<double> rate = parse<double>(text);
  if (rate && *rate > 0 && *rate < 1) return *rate;
  throw Error("a rate is a fraction above 0 and below 1, such as 0.01 for 1%");
}

Seed parse_seed(const std::string& text) {
  Seed::Bytes seed;
  const std::optional<std::string> bytes = from_hex(text);
  if (!bytes || bytes->size() != seed.size()) {
    throw Error("a seed is 32 hex digits, such as 000102030405060708090a0b0c0d0e0f");
  }
  std::copy(bytes->begin(), bytes->end(), seed.begin());
  return Seed::known(seed);
}

Parameter output_option(std::string name, std::string help, std::string& path) {
  return {std::move(name),
          "FILE",
          std::move(help),
          [&path](const std::string& value) {
            if (value.empty()) throw Error("give a path");
            check_writable(path = value);
          },
          Parameter::once,
          true};
}

Parameter json_option(std::string& path) {
  return output_option("--json", "Write the result as JSON", path);
}

Parameter run_seed_option(uint64_t& run_seed) {
  run_seed = std::random_device()();
  return {"--run-seed", "N", "Repeat the run that printed this number",
          [&run_seed](const std::string& value) { run_seed = parse_count(value, 0, UINT64_MAX); }};
}

bool use_colour(FILE* stream) {
  const char* no_colour = std::getenv("NO_COLOR");
  return isatty(fileno(stream)) == 1 && (no_colour == nullptr || *no_colour == '\0');
}

FILE* stream_beside(const std::vector<std::string>& paths) {
  return std::find(paths.begin(), paths.end(), "-") == paths.end() ? stdout : stderr;
}

}  // namespace wilt
