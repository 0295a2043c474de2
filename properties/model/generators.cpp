#include "wilt/properties/model/generators.h"

#include <bit>
#include <cmath>

#include "wilt/checking/keys/unicode.h"
#include "wilt/checking/sample_filter.h"

namespace wilt {

uint64_t any_count(Random& random, double most) {
  const auto count = static_cast<uint64_t>(std::pow(std::max(most, 1.0) + 1, random.fraction()));
  if (!random.one_in(3) || count < 4) return count;
  return std::bit_floor(count - 1) - 1 + random.below(3);
}

double untidy_rate(Random& random) { return random.between(1001, 9999) / 1e6; }

Script any_start(Context& context, double size, double most) {
  constexpr double kRates[] = {0.01, 0.01, 0.01, 0.5, 0.25, 0.1, 0.03, 1e-3, 1e-4, 1e-6, 1e-9};
  Random& random = context.random;
  constexpr double kLeastPower = 0.3;  // so that even the first cases have a few keys
  const double reach = std::pow(most, kLeastPower + (1 - kLeastPower) * size);
  // One case in four is near the reach, where a logarithmic draw seldom lands.
  const uint64_t capacity =
      random.one_in(4) ? random.between(1 + reach / 2, 1 + reach) : any_count(random, reach);
  const double rate =
      random.pick(kRates) * (random.one_in(4) ? untidy_rate(random) / kUsualRate : 1);
  return {nearest_setting(context, {capacity, std::max(rate, kLowestSaneRate)}), random.next()};
}

std::string any_key(Random& random) {
  constexpr double kLongest = 300;
  switch (random.below(6)) {
    case 0:
      return "";
    case 1:
      return random.pick(edge_keys());
    case 2:
    case 3:
      return {static_cast<char>('a' + random.below(4))};
    default:
      return random.bytes(any_count(random, kLongest));
  }
}

std::string any_wide_text(Random& random) {
  constexpr double kLongest = 40;
  constexpr uint64_t kCodePoints = 0x110000;
  std::string text;
  for (uint64_t left = any_count(random, kLongest); left > 0; --left) {
    const char32_t character =
        random.one_in(2) ? random.pick(kWideCharacters) : any_count(random, kCodePoints);
    if (is_character(character)) text += utf8_of(character);
  }
  return text;
}

Step any_insert(Random& random, uint64_t count) {
  return {random.one_in(2) ? Step::insert : Step::insert_batch, {}, count, random.next()};
}

Step any_step(Random& random, uint64_t capacity) {
  constexpr uint64_t kMostNamedKeys = 3;
  constexpr uint64_t kSharedChoices = 6;  // few, so that some steps share their random keys
  constexpr double kMostTimes = 4, kMostExtraInserts = 300;
  std::vector<Step::Op> ops;
  for (const StepKind& kind : kStepKinds) ops.insert(ops.end(), kind.weight, kind.op);
  Step step{random.pick(ops)};
  for (uint64_t i = random.between(0, kMostNamedKeys); i > 0; --i) {
    step.keys.push_back(any_key(random));
  }
  step.count = random.one_in(4) ? 0 : any_count(random, capacity);
  step.choice = random.one_in(2) ? random.below(kSharedChoices) : random.next();
  if (random.one_in(6)) {
    step.times = any_count(random, kMostTimes + kMostExtraInserts / (1 + step.count));
  }
  return step;
}

Script any_sequence(Context& context, double size) {
  constexpr double kMostCapacity = 1000, kFewSteps = 3, kMoreSteps = 12;
  Script script = any_start(context, size, kMostCapacity);
  for (uint64_t i = context.random.between(1, kFewSteps + kMoreSteps * size); i > 0; --i) {
    script.steps.push_back(any_step(context.random, script.setting.capacity));
  }
  return script;
}

// Few keys leave long runs of zeros, and overfilling sets every bit. The last case of a search is
// large enough to span whatever chunks the filter works in.
Script script_around(Step::Op op, Context& context, double size) {
  constexpr double kMostOversize = 100;
  Random& random = context.random;
  const bool large = size == 1;
  Script script = large ? Script{nearest_setting(context, {random.between(60'000, 120'000), 1e-4})}
                        : any_start(context, size);
  const uint64_t capacity = script.setting.capacity;
  const auto some = [&] {
    const uint64_t few = any_count(random, capacity), many = random.below(capacity);
    const uint64_t amounts[] = {0, few, few, many, capacity, capacity, 4 * capacity};
    return large ? capacity / 2 : random.pick(amounts);
  };
  if (!large && random.one_in(3)) {
    const uint64_t oversized = capacity * any_count(random, kMostOversize);
    script.setting = nearest_setting(context, {oversized, script.setting.rate});
  }
  script.steps = {any_insert(random, some()), {op, {}, some(), large ? 0 : random.next()}};
  if (random.one_in(2)) {
    script.steps.push_back(any_insert(random, op == Step::clear ? capacity : some()));
  }
  if (random.one_in(4)) script.steps.push_back({op, {}, some(), random.next()});
  return script;
}

}  // namespace wilt
