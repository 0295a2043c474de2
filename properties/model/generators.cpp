#include "wilt/properties/model/generators.h"

#include <bit>
#include <cmath>

#include "wilt/checking/sample_filter.h"

namespace wilt {

uint64_t any_count(Random& random, double most) {
  const auto count = static_cast<uint64_t>(std::pow(std::max(most, 1.0) + 1, random.fraction()));
  if (random.below(3) != 0 || count < 4) return count;
  return std::bit_floor(count - 1) - 1 + random.below(3);
}

Script any_start(Context& context, double size, double most) {
  constexpr double kRates[] = {0.01, 0.01, 0.01, 0.5, 0.25, 0.1, 0.03, 1e-3, 1e-4, 1e-6, 1e-9};
  Random& random = context.random;
  const double reach = std::pow(most, 0.3 + 0.7 * size);
  // One case in four is near the reach, where a logarithmic draw seldom lands.
  const uint64_t capacity =
      random.below(4) == 0 ? random.between(1 + reach / 2, 1 + reach) : any_count(random, reach);
  return {nearest_setting(context, {capacity, kRates[random.below(std::size(kRates))]}),
          random.next()};
}

std::vector<std::string> edge_keys() {
  std::vector<std::string> keys = {"", " ", "\n", "0", "\xc3\x28", "\xef\xbb\xbf", "%s%n", "null"};
  for (const size_t size : {1, 2, 4, 8, 16, 32}) {
    for (const char fill : {'\x00', '\xff', '\x80'}) keys.emplace_back(size, fill);
    // The least and greatest signed integers, and 1, in both byte orders.
    for (const auto& [end, fill] :
         {std::pair{'\x80', '\x00'}, {'\x7f', '\xff'}, {'\x01', '\x00'}}) {
      keys.push_back(end + std::string(size - 1, fill));
      keys.push_back(std::string(size - 1, fill) + end);
    }
  }
  return keys;
}

std::string any_key(Random& random) {
  static const std::vector<std::string> edges = edge_keys();
  switch (random.below(6)) {
    case 0:
      return "";
    case 1:
      return edges[random.below(edges.size())];
    case 2:
    case 3:
      return {static_cast<char>('a' + random.below(4))};
    default:
      return random.bytes(any_count(random, 300));
  }
}

Step filling(Random& random, uint64_t count) {
  return {random.below(2) == 0 ? Step::insert : Step::insert_batch, {}, count, random.next()};
}

Step any_step(Random& random, uint64_t capacity, const std::vector<Step::Op>& ops) {
  Step step{ops[random.below(ops.size())]};
  for (uint64_t i = random.below(4); i > 0; --i) step.keys.push_back(any_key(random));
  step.count = random.below(4) == 0 ? 0 : any_count(random, capacity);
  // Few choices, so that some steps share their random keys.
  step.choice = random.below(2) == 0 ? random.below(6) : random.next();
  if (random.below(6) == 0) step.times = any_count(random, 4.0 + 300.0 / (1 + step.count));
  return step;
}

}  // namespace wilt
