// Each choice is one byte. The bounds that it is compared with share its 256 values among the
// alternatives, most for the plainest. They are the format of saved inputs, and so never change.
#include "wilt/fuzz/decode.h"

#include <cmath>

namespace wilt {
namespace {

// In keys of up to 64 bytes, inserted or asked for. Enough to overfill a filter for a few thousand.
constexpr uint64_t kMostWork = 12'000;
constexpr uint64_t kBytesPerWork = 64, kCapacityPerWork = 64, kProbesPerWork = 16;
constexpr size_t kMostSteps = 24;
constexpr unsigned kStepCodes = Step::reload + 1;

// Rates of 0 and 1 are left out: the contract gives them no meaning.
double decode_rate(Input& input) {
  constexpr double kUsual[] = {0.01, 0.1, 0.5, 0.03, 1e-3, 0.25, 1e-4, 0.01};
  constexpr double kExtreme[] = {0.7,  0.9,   0.99,  0.999999, 1 - 0x1p-53, 1e-6,
                                 1e-9, 1e-12, 1e-20, 1e-40,    1e-100,      1e-300};
  const unsigned choice = input.byte();
  if (choice < 144) return kUsual[choice % std::size(kUsual)];
  if (choice < 192) return kExtreme[choice % std::size(kExtreme)];
  return std::exp2(-0.37 * (choice - 191));  // from 0.77 down to about 10^-7
}

// Plain keys stand in the input as they are, so that libFuzzer can copy into them what the target
// compares them with.
std::string decode_key(Input& input, const std::vector<std::string>& earlier) {
  const unsigned choice = input.byte();
  if (choice < 144) return std::string(input.take(choice < 72 ? choice % 12 : choice - 72));
  if (choice < 200) return earlier.empty() ? "" : earlier[choice % earlier.size()];
  if (choice < 232) return input.pick(edge_keys());
  const size_t size = input.count(choice < 252 ? 10 : 17);
  return std::string(size, static_cast<char>(input.byte())).append(input.take(choice % 4));
}

// Filters go wrong at their capacity, so many counts are chosen from there.
uint64_t decode_count(Input& input, uint64_t capacity) {
  const unsigned choice = input.byte();
  if (choice < 96) return 0;
  if (choice < 192) return input.count(choice < 176 ? 7 : 13);
  const uint64_t near[] = {capacity,     capacity,         capacity + 1, capacity - (capacity > 0),
                           capacity / 2, capacity * 2 + 8, capacity * 5, capacity + capacity / 8};
  return near[choice % std::size(near)];
}

Step decode_step(Input& input, bool is_marked, uint64_t capacity,
                 std::vector<std::string>& earlier) {
  const unsigned choice = input.byte();
  Step step{static_cast<Step::Op>(choice % kStepCodes)};
  if (!step.has_keys()) {
    if (!is_marked || choice / kStepCodes % 3 == 0) return step;
    return {step.op == Step::clear ? Step::count_keys : Step::rebuild};
  }
  for (unsigned keys = choice / kStepCodes % 4; keys > 0; --keys) {
    step.keys.push_back(earlier.emplace_back(decode_key(input, earlier)));
  }
  step.count = decode_count(input, capacity);
  if (step.count > 0 || step.op == Step::merge) step.choice = input.byte();
  if (choice >= 208) step.times = 1 + input.count(step.count == 0 ? 10 : 4);
  return step;
}

}  // namespace

Script decode_script(Input input) {
  const bool is_marked = Input(input).take(kFurtherSteps.size()) == kFurtherSteps;
  if (is_marked) input.take(kFurtherSteps.size());
  Script script;
  const unsigned choice = input.byte();
  script.setting.capacity = choice < 128 ? choice % 64 : input.count(choice < 240 ? 12 : 17);
  script.setting.rate = decode_rate(input);
  script.seed = input.byte();

  // A low rate means many probes for each key.
  uint64_t work_left = kMostWork / std::max(1.0, -std::log2(script.setting.rate) / kProbesPerWork);
  uint64_t stored = 0;
  std::vector<std::string> earlier;
  while (!input.empty() && script.steps.size() < kMostSteps && work_left > 0) {
    Step step = decode_step(input, is_marked, script.setting.capacity, earlier);
    step.count = std::min(step.count, work_left);
    uint64_t work = step.count;
    for (const std::string& key : step.keys) work += 1 + key.size() / kBytesPerWork;
    step.times = std::clamp<uint64_t>(work_left / (1 + work), 1, step.times);
    stored += work;
    // The other steps ask for every stored key, or pass over the whole filter.
    work = work * step.times +
           (step.inserts() ? 0 : stored + script.setting.capacity / kCapacityPerWork);
    work_left -= std::min(work, work_left);
    script.steps.push_back(std::move(step));
  }
  return script;
}

}  // namespace wilt
