// Whether keys spread over the filter as evenly as chance allows.
#include <algorithm>
#include <cmath>

#include "wilt/base/text.h"
#include "wilt/checking/layout/layout.h"
#include "wilt/checking/rates.h"
#include "wilt/checking/statistics/ideal_filter.h"
#include "wilt/checking/transcript.h"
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
  constexpr size_t kFewestBlocks = 16, kWidestBlock = 16'384;
  const Setting setting = nearest_setting(context, {kConcentratedCapacity, kUsualRate});
  const KeyList keys = KeyStream(context.traits(), context.random).take(setting.capacity);
  const BlockFills seen = measure_fills(context.target, setting, keys, context.random);
  const size_t count = seen.set_bits.size();
  skip_unless(count >= kFewestBlocks && seen.width <= kWidestBlock,
              "the filter has too few blocks to compare");

  const bool blocked = seen.layout.block_bits != 0;
  const double keys_each = static_cast<double>(setting.capacity) * seen.width / seen.layout.bits;
  const std::vector<double> ideal =
      blocked ? fill_distribution(seen.width, keys_each, seen.layout.probes)
              : fill_distribution(seen.width, keys_each * seen.layout.probes, 1);
  std::vector<double> shares(seen.width + 1);
  for (const uint32_t fill : seen.set_bits) shares.at(fill) += 1.0 / count;
  const size_t fullest = *std::max_element(seen.set_bits.begin(), seen.set_bits.end());
  const double spread = std::sqrt(moment(shares, moment(shares, 0, 1), 2));
  const size_t most_fill = fullest_allowed(ideal, count, context.alpha);
  const double most_spread = spread_allowed(ideal, count, context.alpha);

  const std::string summary =
      fmt::format("fullest {} of {} bits (chance allows {}), spread {:.1f} ({:.1f})", fullest,
                  seen.width, most_fill, spread, most_spread);
  Outcome outcome = passed(summary);
  if (fullest > most_fill || spread > most_spread) {
    outcome = judge_rate(context, {setting}, context.alpha);
    outcome.summary = fmt::format("{}; uneven, and {}", summary, outcome.summary);
    for (Failure& failure : outcome.failures) failure.summary = outcome.summary;
  }
  outcome.figures = {.block_bits = seen.width, .honest_fills = seen.set_bits, .ideal_fills = ideal};
  return outcome;
}

struct SavedBytes {
  uint64_t all, in_use;

  bool are_all_in_use() const { return in_use > 0.95 * all; }  // but for a header and padding
};

// The keys touch each part that is in use, all but surely.
SavedBytes saved_bytes_in_use(Context& context, Setting setting) {
  constexpr uint64_t kParts = 256, kKeys = 20'000;
  SampleFilter filter(context, setting);
  filter.add_ordinary(std::min(kKeys, setting.capacity));
  const std::string bytes = filter.filter().saved();
  SavedBytes saved{bytes.size(), 0};
  const size_t part_size = bytes.size() / kParts + 1;
  for (size_t at = 0; at < bytes.size(); at += part_size) {
    const std::string_view part = std::string_view(bytes).substr(at, part_size);
    if (part.find_first_not_of(part[0]) != Key::npos) saved.in_use += part.size();
  }
  return saved;
}

Outcome unused_regions(Context& context) {
  const Traits& traits = context.traits();
  skip_without(context, Operation::save);
  skip_unless(!traits.built_once() && !traits.promised(WILT_GROWS),
              "needs a filter of fixed size that is not build-once");
  const Setting modest = nearest_setting(context, {1'000'000, kUsualRate});
  const Setting small = nearest_setting(context, {10'000, modest.rate});
  // This skips a filter whose inserts do more than set bits.
  measure_fills(context.target, small, KeyStream(traits, context.random).take(small.capacity),
                context.random);
  skip_unless(saved_bytes_in_use(context, modest).are_all_in_use(),
              "the saved bytes have unused regions at any size");

  const Setting huge{static_cast<uint64_t>(1.2 * 0x1p32 / textbook_bits_per_key(modest.rate)),
                     modest.rate};
  const double promise = std::max(huge.rate, SampleFilter(context, huge).promise());
  const SavedBytes saved = saved_bytes_in_use(context, huge);
  // No filter that only sets bits does better with them than textbook sizing.
  const bool too_few =
      8.0 * saved.in_use < huge.capacity * textbook_bits_per_key(kMargin * promise);
  const std::string summary =
      fmt::format("a filter for {} uses {} of its {} bytes", describe(huge),
                  percent(static_cast<double>(saved.in_use) / saved.all), grouped(saved.all));
  if (saved.are_all_in_use() || !too_few) return passed(summary);
  return failed({Symptom::rate, summary, spell(huge) + ", insert any 20,000 keys, and save it"});
}

}  // namespace

std::vector<Check> load_checks() {
  return {
      {.id = "load.blocks",
       .claim = "The fullest block and the spread are within chance, or do no harm to the rate",
       .cause = "The block index is biased, or shares hash bits with the positions in the block",
       .finds = {Symptom::rate},
       .run = blocks},
      {.id = "load.huge",
       .claim = "A filter of more than 2^32 bits uses enough of them to keep its rate",
       .cause = "An index is cut to 31 or 32 bits",
       .finds = {Symptom::rate, {Condition::large_capacity, Condition::huge_capacity}},
       .run = unused_regions,
       .work = 20,
       .deep = true},
  };
}

}  // namespace wilt
