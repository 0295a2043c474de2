// Whether keys spread over the filter as evenly as chance allows.
#include <algorithm>
#include <cmath>

#include "wilt/base/text.h"
#include "wilt/checking/layout/layout.h"
#include "wilt/checking/rates.h"
#include "wilt/checking/statistics/ideal_filter.h"
#include "wilt/properties/checks.h"

namespace wilt {
namespace {

// The mean of (fill - centre)^power, where `chances` has the chance of each fill.
double moment(const std::vector<double>& chances, double centre, int power) {
  double sum = 0;
  for (size_t fill = 0; fill < chances.size(); ++fill)
    sum += chances[fill] * std::pow(fill - centre, power);
  return sum;
}

// The fullest block grows with their number: this is the union bound over all of them.
size_t fullest_allowed(const std::vector<double>& ideal, size_t blocks, double alpha) {
  size_t fill = ideal.size() - 1;
  for (double tail = ideal[fill]; fill > 0 && tail * blocks <= alpha; tail += ideal[fill]) --fill;
  return fill;
}

// The spread does not grow, and is known better from more blocks: this is the normal limit of the
// sample variance.
double spread_allowed(const std::vector<double>& ideal, size_t blocks, double alpha) {
  const double mean = moment(ideal, 0, 1), variance = moment(ideal, mean, 2);
  const double error = std::sqrt((moment(ideal, mean, 4) - variance * variance) / blocks);
  return std::sqrt(variance + std::sqrt(-2 * std::log(alpha)) * error);
}

// A filter may load its blocks unevenly by design. So an uneven load fails only if the rate is
// broken too, and the chance of a false alarm is that of the rate test.
Outcome blocks(Context& context) {
  const Setting setting = nearest_setting(context, {50'000, 0.01});
  const KeyList keys = KeyStream(context.target.traits(), context.random).take(setting.capacity);
  const Fills seen = measure_fills(context.target, setting, keys, context.random);
  const size_t count = seen.fills.size();
  skip_unless(count >= 16 && seen.width <= 16'384, "the filter has too few blocks to compare");

  const bool blocked = seen.layout.block_bits != 0;
  const double keys_each = static_cast<double>(setting.capacity) * seen.width / seen.layout.bits;
  const std::vector<double> ideal =
      blocked ? fill_distribution(seen.width, keys_each, seen.layout.probes)
              : fill_distribution(seen.width, keys_each * seen.layout.probes, 1);
  std::vector<double> shares(seen.width + 1);
  for (const uint32_t fill : seen.fills) shares.at(fill) += 1.0 / count;
  const size_t fullest = *std::max_element(seen.fills.begin(), seen.fills.end());
  const double spread = std::sqrt(moment(shares, moment(shares, 0, 1), 2));
  const size_t most_fill = fullest_allowed(ideal, count, context.alpha);
  const double most_spread = spread_allowed(ideal, count, context.alpha);

  Outcome outcome{
      .summary = fmt::format("fullest {} of {} bits (chance allows {}), spread {:.1f} ({:.1f})",
                             fullest, seen.width, most_fill, spread, most_spread),
      .figures = {.block_bits = seen.width, .honest_fills = seen.fills, .ideal_fills = ideal}};
  if (fullest <= most_fill && spread <= most_spread) return outcome;
  const RateResult result = judge_setting(context, setting, context.alpha);
  skip_unless(result.verdict != Verdict::undecided, "the load is uneven, and the rate undecided");
  if (result.verdict == Verdict::kept) {
    outcome.summary += "; uneven, but the rate holds";
  } else {
    outcome.status = Status::fail;
    outcome.example =
        fmt::format("a filter for {} measures {}", describe(setting), result.summary());
  }
  return outcome;
}

struct Use {
  uint64_t bytes, used_bytes;
};

// Saved bytes in 256 parts. 20,000 keys touch each part that is in use, all but surely.
Use saved_bytes_in_use(Context& context, Setting setting) {
  const std::string bytes = start_trial(context, setting, 20'000).subject.filter().saved();
  Use use{bytes.size(), 0};
  const size_t part_size = bytes.size() / 256 + 1;
  for (size_t at = 0; at < bytes.size(); at += part_size) {
    const std::string_view part = std::string_view(bytes).substr(at, part_size);
    if (part.find_first_not_of(part[0]) != Key::npos) use.used_bytes += part.size();
  }
  return use;
}

Outcome unused_regions(Context& context) {
  const Traits& traits = context.target.traits();
  skip_unless(traits.saves && !traits.seals && !traits.promised(WILT_GROWS),
              "needs wilt_save, on a filter of fixed size that is not build-once");
  const Setting modest = nearest_setting(context, {1'000'000, 0.01});
  const Setting small = nearest_setting(context, {10'000, modest.rate});
  measure_fills(context.target, small, KeyStream(traits, context.random).take(small.capacity),
                context.random);
  const Use usual = saved_bytes_in_use(context, modest);
  skip_unless(usual.used_bytes > 0.95 * usual.bytes,
              "the saved bytes have unused regions at any size");

  const Setting huge{static_cast<uint64_t>(1.2 * 0x1p32 / textbook_bits_per_key(modest.rate)),
                     modest.rate};
  const double promise = start_trial(context, huge, 0).subject.promise();
  const Use use = saved_bytes_in_use(context, huge);
  // No filter that only sets bits does better with them than textbook sizing.
  const bool too_few =
      8.0 * use.used_bytes < huge.capacity * textbook_bits_per_key(kMargin * promise);
  return {
      use.used_bytes < 0.95 * use.bytes && too_few ? Status::fail : Status::pass,
      fmt::format("a filter for {} uses {} of its {} bytes", describe(huge),
                  percent(static_cast<double>(use.used_bytes) / use.bytes), grouped(use.bytes))};
}

}  // namespace

std::vector<Check> load_checks() {
  return {
      {.id = "load.blocks",
       .claim = "The fullest block and the spread are within chance, or do no harm to the rate",
       .cause = "The block index is biased, or shares hash bits with the positions in the block",
       .run = blocks},
      {.id = "load.huge",
       .claim = "A filter of more than 2^32 bits uses enough of them to keep its rate",
       .cause = "An index is cut to 31 or 32 bits",
       .run = unused_regions,
       .deep = true},
  };
}

}  // namespace wilt
