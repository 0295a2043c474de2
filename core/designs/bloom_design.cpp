#include "wilt/core/designs/bloom_design.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>

namespace wilt::detail {
namespace {

struct Choice {
  unsigned probes;
  double rate;
};

// The rate has one minimum in the number of probes, so walk downhill from a guess.
Choice best_probes(const RateModel& model, DesignLimits::Range range, uint64_t guess) {
  const auto start = static_cast<unsigned>(std::clamp(guess, range.least, range.most));
  Choice best{start, model(start)};
  for (const int step : {-1, 1}) {
    for (unsigned next = best.probes + step; next >= range.least && next <= range.most;
         next += step) {
      const double rate = model(next);
      if (rate >= best.rate) break;
      best = {next, rate};
    }
    if (best.probes != start) break;
  }
  return best;
}

struct Search {
  double keys, rate, most_blocks;
  double tolerance;  // the share by which the result may exceed the fewest blocks
};

struct Size {
  double blocks;
  unsigned probes;
};

// Doubles the blocks until they meet the rate, and then bisects.
Size fewest_blocks(const BloomDesign& design, const SizeRequest& request, const Search& search) {
  const unsigned block_bits = request.smallest.block_bits;
  const double rate = search.rate, most = search.most_blocks;
  // A filter rounded up to one block would otherwise take many more probes than it needs.
  DesignLimits::Range range = request.probes;
  range.most = std::clamp<uint64_t>(2 - std::log2(rate), range.least, range.most);
  Size enough{0, static_cast<unsigned>(range.most)};
  const auto suffices = [&](double blocks) {
    const RateModel model = design.model(search.keys, blocks, block_bits);
    const Choice choice = best_probes(model, range, enough.probes);
    if (choice.rate <= rate) enough.blocks = blocks;
    if (choice.rate <= rate || enough.blocks == 0) enough.probes = choice.probes;
    return choice.rate <= rate;
  };
  // No filter does with less than log2(1 / rate) bits a key.
  double too_few = std::ceil(search.keys * std::max(1.0, -std::log2(rate)) / block_bits) - 1;
  while (too_few < most && !suffices(std::min(most, 2 * too_few + 1))) too_few = 2 * too_few + 1;
  if (enough.blocks == 0) {
    throw std::invalid_argument(std::string(design.name()) +
                                " cannot meet this rate for so many keys: ask for a higher rate "
                                "or fewer keys, or use another design or more hashes");
  }
  while (enough.blocks - too_few > std::max(1.0, search.tolerance * enough.blocks)) {
    const double middle = std::floor((too_few + enough.blocks) / 2);
    if (!suffices(middle)) too_few = middle;
  }
  return enough;
}

}  // namespace

uint64_t BloomDesign::bytes(const Shape& shape) const {
  const uint64_t block_bytes = shape.block_bits / 8;
  return (shape.blocks + divide_up(shape.blocks * metadata_bytes(), block_bytes)) * block_bytes;
}

Shape BloomDesign::shape_for_rate(const SizeRequest& request, double rate) const {
  constexpr double kTolerance = 5e-4;  // far less than the model's own error
  Shape shape = request.smallest;
  const Size size = fewest_blocks(
      *this, request, {1.0 * shape.capacity, rate, 1.0 * limits().most_blocks, kTolerance});
  shape.blocks = size.blocks;
  shape.hashes = size.probes;
  return shape;
}

Shape BloomDesign::shape_for_bits(const SizeRequest& request, double bits_per_key) const {
  Shape shape = request.smallest;
  const uint64_t all_blocks = shape.capacity * bits_per_key / shape.block_bits;
  const uint64_t metadata_blocks =
      divide_up(all_blocks * metadata_bytes(), shape.block_bits / 8 + metadata_bytes());
  shape.blocks = std::max<uint64_t>(1, all_blocks - metadata_blocks);
  validate(shape);
  const RateModel rate_of = model(shape.capacity, shape.blocks, shape.block_bits);
  shape.hashes = best_probes(rate_of, request.probes, bits_per_key * std::log(2)).probes;
  return shape;
}

Cost BloomDesign::cost_of_rate(const SizeRequest& request, double rate) const {
  // So many keys that whole blocks round nothing off, and room for one probe at the least rate.
  constexpr double kKeys = 1e13, kMostBitsPerKey = 10 / kLeastRate, kTolerance = 1e-9;
  const unsigned block_bits = request.smallest.block_bits;
  const Size size = fewest_blocks(*this, request,
                                  {kKeys, rate, kKeys * kMostBitsPerKey / block_bits, kTolerance});
  return {size.blocks * (block_bits + 8 * metadata_bytes()) / kKeys, size.probes};
}

double BloomDesign::expected_rate(const Shape& shape) const {
  // With so many keys for each bit every bit is set, and the loads would be costly to list.
  constexpr uint64_t kKeysPerBit = 16;
  if (shape.capacity / kKeysPerBit > shape.array_bits()) return 1;
  return model(shape.capacity, shape.blocks, shape.block_bits)(shape.probes());
}

}  // namespace wilt::detail
