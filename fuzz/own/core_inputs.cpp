#include "wilt/fuzz/own/core_inputs.h"

#include <cmath>

#include <hwy/targets.h>

#include "wilt/base/random.h"
#include "wilt/base/text.h"
#include "wilt/properties/model/script.h"
#include "wilt/targets/violation.h"

namespace wilt {

Design decode_design(Input& input) {
  constexpr size_t kPickedByByte = 7;
  const std::vector<Design> designs = all_designs();
  for (size_t i = kPickedByByte; i < designs.size(); ++i) {
    const std::string_view name = name_of(designs[i]);
    if (Input(input).take(name.size()) != name) continue;
    input.take(name.size());
    return designs[i];
  }
  return designs[input.byte() % kPickedByByte];
}

Shape decode_shape(Input& input, Design design, unsigned block_count_bits) {
  constexpr unsigned kWidths = 5, kCapacityBits = 12;  // 256 to 4,096 bits, and a few thousand keys
  Shape shape{design};
  const DesignLimits limits = limits_of(shape.design);
  shape.block_bits =
      std::min(limits.block_bits.least << input.byte() % kWidths, limits.block_bits.most);
  shape.hashes =
      limits.probes.least + input.byte() % (limits.probes.most - limits.probes.least + 1);
  shape.blocks = 1 + input.count(block_count_bits);
  shape.capacity = 1 + input.count(kCapacityBits);
  return shape;
}

KeyList decode_keys(Input& input, unsigned count_bits) {
  Step step{.count = input.count(count_bits), .choice = input.byte()};
  for (unsigned i = input.byte() % 4; i > 0; --i) {
    step.keys.emplace_back(input.take(input.byte() % 40));
  }
  return keys_of(step, {});
}

Seed decode_seed(Input& input) { return draw_seed(Random(input.byte())); }

std::shared_ptr<const AnyFilter> filter_of(const Shape& shape, const Seed& seed, Keys keys) {
  if (is_built_once(shape.design)) {
    Builder builder(seed);
    builder.add(keys);
    return std::make_shared<SealedFilter<>>(builder.build(shape));
  }
  const auto filter = std::make_shared<Filter<>>(shape, seed);
  filter->insert(keys);
  return filter;
}

void for_each_vector_path(const std::function<void(const char* name)>& visit) {
  static const int64_t supported = hwy::SupportedTargets();
  for (const int64_t path : {HWY_EMU128, HWY_NEON, HWY_SSE4, HWY_AVX2, HWY_AVX3}) {
    if ((path & supported) == 0 && path != HWY_EMU128) continue;
    hwy::SetSupportedTargetsForTest(path);
    visit(hwy::TargetName(path));
  }
  hwy::SetSupportedTargetsForTest(supported);
}

void require_batch_agrees(const AnyFilter& filter, Keys keys) {
  std::vector<uint8_t> answers(keys.size());
  filter.may_contain(keys, answers);
  for (size_t i = 0; i < keys.size(); ++i) {
    if (answers[i] == (filter.may_contain(keys[i]) ? 1 : 0)) continue;
    throw Violation(Symptom::bad_result,
                    "a batch and a single call disagree on " + show_key(keys[i]));
  }
}

void require_same_answers(const AnyFilter& filter, const AnyFilter& reference, Keys keys) {
  require_batch_agrees(filter, keys);
  for (size_t i = 0; i < keys.size(); ++i) {
    if (filter.may_contain(keys[i]) == reference.may_contain(keys[i])) continue;
    throw Violation(Symptom::wrong_answer,
                    "two filters with the same bits disagree on " + show_key(keys[i]));
  }
}

void require_in_range(const Health& health, const Shape& shape) {
  require(health.keys >= 0 && std::isfinite(health.keys), "health counts {} keys", health.keys);
  require(health.rate >= 0 && health.rate <= 1, "health gives a rate of {}", health.rate);
  require(health.fullest_block < shape.blocks && health.fullest_fill <= 1,
          "health names block {}, with a fill of {}", health.fullest_block, health.fullest_fill);
}

}  // namespace wilt
