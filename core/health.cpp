#include "wilt/core/health.h"

#include <algorithm>
#include <cmath>

#include "wilt/core/designs/balanced.h"

namespace wilt {
namespace {

// blocks_with[n] blocks have n bits set.
struct Census {
  std::vector<uint64_t> blocks_with;
  uint64_t set_bits = 0, fullest_block = 0;
  unsigned most_bits = 0;
};

Census count_fills(const View& view) {
  Census census{std::vector<uint64_t>(view.shape.block_bits + 1)};
  for (uint64_t block = 0; block < view.shape.blocks; ++block) {
    unsigned bits = 0;
    for (unsigned at = 0; at < view.shape.block_bits / 8; at += 8) {
      bits += std::popcount(load_word(view.block(block) + at));
    }
    ++census.blocks_with[bits];
    census.set_bits += bits;
    if (bits > census.most_bits) census.fullest_block = block;
    census.most_bits = std::max(census.most_bits, bits);
  }
  return census;
}

// The logarithm of the chance that a key leaves a given bit of its own block clear.
double log_missed_in_block(const Shape& shape) {
  if (shape.design == Design::split_block) return std::log1p(-1.0 / 32);
  return shape.hashes / 2.0 * std::log1p(-2.0 / shape.block_bits);
}

// The same for a given bit of the array. Balancing the loads leaves fewer bits clear.
double log_missed(const Shape& shape) {
  if (!shape.has_blocks()) return shape.hashes * std::log1p(-1.0 / shape.array_bits());
  if (rules_of(shape.design).choices > 1) return log_missed_in_block(shape) / shape.blocks;
  return std::log1p(std::expm1(log_missed_in_block(shape)) / shape.blocks);
}

double estimate_keys(const Shape& shape, double set_bits) {
  // A saturated filter is counted as half a bit short, which keeps the estimate finite.
  const auto keys_for = [&](double bits) {
    const double fill = std::min(bits, shape.array_bits() - 0.5) / shape.array_bits();
    return std::log1p(-fill) / log_missed(shape);
  };
  double keys = keys_for(set_bits);
  // Put back what the choice of variants saved, which itself depends on the load.
  for (int round = 0; round < 3 && shape.design == Design::packed; ++round) {
    const Fill fill = fill_of(shape.block_bits, keys / shape.blocks * shape.hashes);
    keys = keys_for(set_bits / (1 - kBestOfVariants * std::sqrt(fill.relative_variance)));
  }
  return keys;
}

// McDiarmid's inequality: changing one key changes the count by at most shape.hashes.
bool is_overfilled(const Shape& shape, uint64_t set_bits, double false_alarm) {
  const double expected = -std::expm1(shape.capacity * log_missed(shape)) * shape.array_bits();
  const double allowance = shape.hashes * std::sqrt(shape.capacity * std::log(1 / false_alarm) / 2);
  return set_bits > expected + allowance;
}

// A bound on the chance that a block's fill reaches `fill`: Chernoff's at each load, which holds
// because one bit being set makes the others no likelier. Balancing only thins that tail.
double chance_of_fill(const Shape& shape, double keys, double fill) {
  return binomial_loads(keys, shape.blocks).mean_of([&](double load) {
    const double log_clear = load * log_missed_in_block(shape), mean = -std::expm1(log_clear);
    if (fill <= mean) return 1.0;
    if (load * shape.hashes < fill * shape.block_bits) return 0.0;
    const double clear_part = fill < 1 ? (1 - fill) * (std::log1p(-fill) - log_clear) : 0;
    return std::exp(-(fill * std::log(fill / mean) + clear_part) * shape.block_bits);
  });
}

double implied_rate(const Shape& shape, const Census& census) {
  if (!shape.has_blocks())
    return std::pow(1.0 * census.set_bits / shape.array_bits(), shape.hashes);
  double rate = 0;
  for (unsigned bits = 1; bits <= census.most_bits; ++bits) {
    rate += census.blocks_with[bits] * std::pow(1.0 * bits / shape.block_bits, shape.hashes);
  }
  rate /= shape.blocks;
  return shape.design == Design::two_choice ? rate * (2 - rate) : rate;
}

}  // namespace

Health health_of(const Table& table, double false_alarm) {
  const Shape& shape = table.shape();
  const Census census = count_fills(table.view());
  Health health;
  health.keys = estimate_keys(shape, census.set_bits);
  health.rate = implied_rate(shape, census);
  health.overfilled = is_overfilled(shape, census.set_bits, false_alarm / 2);
  if (!shape.has_blocks()) return health;
  health.fullest_block = census.fullest_block;
  health.fullest_fill = 1.0 * census.most_bits / shape.block_bits;
  // Past 64 keys a bit every block is saturated by chance.
  const double keys =
      std::min(std::max<double>(shape.capacity, std::ceil(health.keys)), 64.0 * shape.array_bits());
  health.flooded =
      shape.blocks * chance_of_fill(shape, keys, health.fullest_fill) < false_alarm / 2;
  return health;
}

}  // namespace wilt
