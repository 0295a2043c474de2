#include "wilt/core/designs/bloom_health.h"

#include <algorithm>
#include <cmath>

#include "wilt/core/designs/bloom_rate.h"
#include "wilt/core/designs/rate_bound.h"
#include "wilt/core/sizing.h"

namespace wilt::detail {
namespace {

struct Census {
  uint64_t set_bits = 0, fullest_block = 0;
  unsigned most_bits = 0;
  double rate = 0;  // of a lookup that asks one block
};

// Adds the set bits in each part of a block to `counts`.
void count_parts(const View& view, const FillModel& model, uint64_t block,
                 std::vector<unsigned>& counts) {
  const unsigned block_bits = view.shape.block_bits, step = std::min(model.stripe_bits, 64U);
  const uint64_t mask = UINT64_MAX >> (64 - step);
  for (unsigned start = 0, part = 0; start < block_bits; start += model.stripe_bits) {
    for (unsigned bit = start; bit < start + model.stripe_bits; bit += step) {
      const uint64_t word = view.word((block * block_bits + bit) / 64 * 8);
      counts[part] += std::popcount(word >> bit % 64 & mask);
    }
    if (++part == model.parts) part = 0;
  }
}

Census take_census(const View& view, const FillModel& model) {
  const Shape& shape = view.shape;
  const unsigned part_bits = shape.block_bits / model.parts;
  const unsigned probes_each = shape.probes() / model.parts;
  const bool has_odd_probe = shape.probes() % model.parts != 0;  // which may land in any part
  std::vector<double> part_rates(part_bits + 1);
  for (unsigned set = 0; set <= part_bits; ++set) {
    part_rates[set] = std::pow(1.0 * set / part_bits, probes_each);
  }
  Census census;
  std::vector<unsigned> counts(model.parts);
  for (uint64_t block = 0; block < shape.blocks; ++block) {
    count_parts(view, model, block, counts);
    unsigned bits = 0;
    double rate = model.traffic ? model.traffic(block) : 1;
    for (unsigned& count : counts) {
      bits += count;
      rate *= part_rates[std::exchange(count, 0)];
    }
    census.rate += has_odd_probe ? rate * bits / shape.block_bits : rate;
    census.set_bits += bits;
    if (bits > census.most_bits) census.fullest_block = block;
    census.most_bits = std::max(census.most_bits, bits);
  }
  census.rate = std::min(1.0, census.rate / shape.blocks);
  return census;
}

// The logarithm of the chance that a key leaves a given bit of its own block clear.
double log_missed_in_block(const Shape& shape, const FillModel& model) {
  return 1.0 * shape.probes() / model.parts * std::log1p(-1.0 * model.parts / shape.block_bits);
}

// The same for a given bit of the array. Balancing the loads leaves fewer bits clear.
double log_missed_in_array(const Shape& shape, const FillModel& model) {
  const double in_block = log_missed_in_block(shape, model);
  return model.balanced ? in_block / shape.blocks : std::log1p(std::expm1(in_block) / shape.blocks);
}

// The number of keys that would set so many bits. A saturated filter is counted as half a bit
// short, which keeps it finite.
double keys_that_set(const Shape& shape, double set_bits, double log_missed) {
  const double fill = std::min(set_bits, shape.array_bits() - 0.5) / shape.array_bits();
  return std::log1p(-fill) / log_missed;
}

double estimate_keys(const Shape& shape, const FillModel& model, double set_bits) {
  const double log_missed = log_missed_in_array(shape, model);
  double keys = keys_that_set(shape, set_bits, log_missed);
  // Put back the bits that the choice of variants saved. Those depend a little on the number of
  // keys, so each round gains a digit or two.
  constexpr int kRounds = 3;
  for (int round = 0; round < kRounds; ++round) {
    const FillMoments fill = fill_moments(shape.block_bits, keys / shape.blocks * shape.probes());
    const double saved_share = model.variant_gain * std::sqrt(fill.relative_variance);
    keys = keys_that_set(shape, set_bits / (1 - saved_share), log_missed);
  }
  return keys;
}

// McDiarmid's inequality: changing one key changes the count by at most its number of probes.
bool is_overfilled(const Shape& shape, uint64_t set_bits, double log_missed, double false_alarm) {
  const double expected = -std::expm1(shape.capacity * log_missed) * shape.array_bits();
  const double allowance =
      shape.probes() * std::sqrt(shape.capacity * std::log(1 / false_alarm) / 2);
  return set_bits > expected + allowance;
}

// A bound on the chance that a block's fill reaches `fill`: Chernoff's at each load, which holds
// because one bit being set makes the others no likelier. Balancing only thins that tail.
double chance_of_fill(const Shape& shape, const FillModel& model, double keys, double fill) {
  return binomial_loads(keys, shape.blocks).mean_of([&](double load) {
    const double log_clear = load * log_missed_in_block(shape, model);
    const double mean = -std::expm1(log_clear);
    if (fill <= mean) return 1.0;
    if (load * shape.probes() < fill * shape.block_bits) return 0.0;
    const double clear_part = fill < 1 ? (1 - fill) * (std::log1p(-fill) - log_clear) : 0;
    return std::exp(-(fill * std::log(fill / mean) + clear_part) * shape.block_bits);
  });
}

// An overfilled filter is judged by the keys that it holds, and not by its capacity.
bool is_flooded(const Shape& shape, const FillModel& model, const Health& health,
                double false_alarm) {
  constexpr double kMostKeysPerBit = 64;  // past this, chance saturates every block
  const double keys = std::min(std::max<double>(shape.capacity, std::ceil(health.keys)),
                               kMostKeysPerBit * shape.array_bits());
  return shape.blocks * chance_of_fill(shape, model, keys, health.fullest_fill) < false_alarm;
}

}  // namespace

Health health_of_blocks(const View& view, const FillModel& model, double false_alarm) {
  const Shape& shape = view.shape;
  const Census census = take_census(view, model);
  const double each_alarm = false_alarm / 3;  // flooded, overfilled and degraded
  Health health;
  health.keys = estimate_keys(shape, model, census.set_bits);
  health.rate = chance_of_any(census.rate, model.blocks_asked);
  health.fullest_block = census.fullest_block;
  health.fullest_fill = 1.0 * census.most_bits / shape.block_bits;
  health.overfilled =
      is_overfilled(shape, census.set_bits, log_missed_in_array(shape, model), each_alarm);
  health.flooded = is_flooded(shape, model, health, each_alarm);
  // The first test saves the cost of the second.
  health.degraded =
      health.rate > expected_rate(shape) && health.rate > highest_rate_of_blocks(shape, each_alarm);
  return health;
}

Health health_of_array(const View& view, double false_alarm) {
  const Shape& shape = view.shape;
  uint64_t set_bits = 0;
  for (uint64_t word = 0; word < shape.blocks; ++word)
    set_bits += std::popcount(view.word(8 * word));
  const double log_missed = shape.probes() * std::log1p(-1.0 / shape.array_bits());
  const double each_alarm = false_alarm / 2;  // overfilled and degraded
  Health health;
  health.keys = keys_that_set(shape, set_bits, log_missed);
  health.rate = std::pow(1.0 * set_bits / shape.array_bits(), shape.probes());
  health.overfilled = is_overfilled(shape, set_bits, log_missed, each_alarm);
  health.degraded = health.rate > highest_rate_of_array(shape, each_alarm);
  return health;
}

}  // namespace wilt::detail
