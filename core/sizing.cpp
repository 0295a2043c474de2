#include "wilt/core/sizing.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>

#include "wilt/core/designs/design.h"

namespace wilt {
namespace {

struct Choice {
  unsigned hashes;
  double rate;
};

// The rate has one minimum in the number of hashes, so walk downhill from a guess.
Choice best_hashes(const RateModel& model, Range range, uint64_t guess) {
  const auto start = static_cast<unsigned>(std::clamp(guess, range.least, range.most));
  Choice best{start, model(start)};
  for (const int step : {-1, 1}) {
    for (unsigned next = best.hashes + step; next >= range.least && next <= range.most;
         next += step) {
      const double rate = model(next);
      if (rate >= best.rate) break;
      best = {next, rate};
    }
    if (best.hashes != start) break;
  }
  return best;
}

// The shape with one block. Throws if the request is unsound.
Shape least_shape(uint64_t capacity, const Options& options) {
  validate(options);
  const Rules& rules = rules_of(options.design);
  const auto usual = std::clamp<uint64_t>(512, rules.block_bits.least, rules.block_bits.most);
  const Shape shape{options.design, capacity, 1, options.block_bits.value_or(usual),
                    options.hashes.value_or(rules.hashes.least)};
  validate(shape);
  return shape;
}

Range hashes_allowed(const Options& options) {
  return options.hashes ? Range{*options.hashes, *options.hashes} : rules_of(options.design).hashes;
}

// The chance that an absent key shares all 64 bits of its hash with a stored one.
double collision_rate(double keys) { return keys * 0x1p-64; }

struct Size {
  double blocks;
  unsigned hashes;
};

// The fewest whole blocks that meet the rate, to within the share `slack`.
Size fewest_blocks(double keys, double rate, const Options& options, double most, double slack) {
  const Rules& rules = rules_of(options.design);
  const unsigned block_bits = least_shape(1, options).block_bits;
  // A filter rounded up to one block would otherwise take many more hashes than it needs.
  Range range = hashes_allowed(options);
  range.most = std::clamp<uint64_t>(2 - std::log2(rate), range.least, range.most);
  Size enough{0, static_cast<unsigned>(range.most)};
  const auto suffices = [&](double blocks) {
    const Choice choice = best_hashes(rules.model(keys, blocks, block_bits), range, enough.hashes);
    if (choice.rate <= rate) enough.blocks = blocks;
    if (choice.rate <= rate || enough.blocks == 0) enough.hashes = choice.hashes;
    return choice.rate <= rate;
  };
  // No filter does with less than log2(1 / rate) bits a key.
  double too_few = std::ceil(keys * std::max(1.0, -std::log2(rate)) / block_bits) - 1;
  while (too_few < most && !suffices(std::min(most, 2 * too_few + 1))) too_few = 2 * too_few + 1;
  if (enough.blocks == 0) {
    throw std::invalid_argument(std::string(rules.name) +
                                " cannot meet this rate for so many keys: ask for a higher rate "
                                "or fewer keys, or use another design or more hashes");
  }
  while (enough.blocks - too_few > std::max(1.0, slack * enough.blocks)) {
    const double middle = std::floor((too_few + enough.blocks) / 2);
    if (!suffices(middle)) too_few = middle;
  }
  return enough;
}

void check_rate(double rate) {
  if (!(rate >= kLeastRate && rate < 1)) {
    throw std::invalid_argument("the rate must be a fraction from 1e-12 to under 1, such as 0.01");
  }
}

Shape search_shape(uint64_t capacity, double rate, const Options& options) {
  Shape shape = least_shape(capacity, options);
  check_rate(rate);
  if (rate <= collision_rate(capacity)) {
    throw std::invalid_argument(
        "a 64-bit hash cannot tell so many keys apart at this rate: "
        "split them among several filters");
  }
  const Size size = fewest_blocks(capacity, rate - collision_rate(capacity), options,
                                  rules_of(options.design).most_blocks, 5e-4);
  shape.blocks = size.blocks;
  shape.hashes = size.hashes;
  return shape;
}

}  // namespace

Shape shape_for_rate(uint64_t capacity, double rate, const Options& options) {
  // The search takes up to a millisecond, and programs that make many filters repeat a few
  // settings.
  struct Answer {
    double rate;
    Options options;
    Shape shape;
  };
  constexpr size_t kRemembered = 32;
  thread_local Answer answers[kRemembered];
  thread_local size_t count = 0;
  for (size_t i = 0; i < std::min(count, kRemembered); ++i) {
    const Answer& old = answers[i];
    if (old.shape.capacity == capacity && old.rate == rate && old.options == options) {
      return old.shape;
    }
  }
  const Shape shape = search_shape(capacity, rate, options);
  answers[count++ % kRemembered] = {rate, options, shape};
  return shape;
}

Shape shape_for_bits(uint64_t capacity, double bits_per_key, const Options& options) {
  Shape shape = least_shape(capacity, options);
  if (!(bits_per_key >= 1 && bits_per_key <= 4096)) {
    throw std::invalid_argument("the bits a key must be from 1 to 4096");
  }
  const Rules& rules = rules_of(options.design);
  const uint64_t all_blocks = capacity * bits_per_key / shape.block_bits;
  const uint64_t table_blocks =
      divide_up(all_blocks * rules.table_bytes, shape.block_bits / 8 + rules.table_bytes);
  shape.blocks = std::max<uint64_t>(1, all_blocks - table_blocks);
  validate(shape);
  const RateModel model = rules.model(capacity, shape.blocks, shape.block_bits);
  shape.hashes = best_hashes(model, hashes_allowed(options), bits_per_key * std::log(2)).hashes;
  return shape;
}

double expected_rate(const Shape& shape) {
  validate(shape);
  // At a fraction of a bit a key every bit is set, and the loads would be costly to list.
  if (shape.capacity / 16 > shape.array_bits()) return 1;
  const RateModel model =
      rules_of(shape.design).model(shape.capacity, shape.blocks, shape.block_bits);
  return std::min(1.0, model(shape.hashes) + collision_rate(shape.capacity));
}

Cost cost_of_rate(double rate, const Options& options) {
  constexpr double kKeys = 1e13, kMostBitsPerKey = 1e13;
  const unsigned block_bits = least_shape(1, options).block_bits;
  check_rate(rate);
  const Size size = fewest_blocks(kKeys, rate, options, kKeys * kMostBitsPerKey / block_bits, 1e-9);
  const unsigned table_bits = 8 * rules_of(options.design).table_bytes;
  return {size.blocks * (block_bits + table_bits) / kKeys, size.hashes};
}

}  // namespace wilt
