// health() on filters of any shape and fill. Only what holds for every seed is asserted, since a
// fuzzer would find the one run in a million that health() may misjudge.
#include "wilt/core/designs/bloom_design.h"
#include "wilt/fuzz/own/core_inputs.h"
#include "wilt/fuzz/own/list.h"
#include "wilt/targets/violation.h"

namespace wilt {
namespace {

void check_growth(const Shape& shape, const Seed& seed, Keys first, Keys second) {
  Filter filter(shape, seed);
  for (size_t i = 0; i < first.size(); ++i) {
    const bool present = filter.may_contain(first[i]);
    require(filter.test_and_insert(first[i]) == present, "test_and_insert and a lookup disagree");
  }
  const Health before = filter.health();
  Filter other = filter;
  other.insert(second);
  filter.merge(other);
  const Health after = filter.health();
  require(after.keys >= before.keys && after.rate >= before.rate * (1 - 1e-9) &&
              after.fullest_fill >= before.fullest_fill && after.overfilled >= before.overfilled &&
              after.degraded >= before.degraded,
          "more keys made the filter look emptier");
  filter.clear();
  require(filter.health().ok() && filter.estimated_keys() == 0, "a cleared filter is not empty");
}

// With room for a single key, a Bloom block that has every bit set is beyond any chance.
void check_flood(Shape shape, uint64_t block) {
  const auto* bloom = dynamic_cast<const detail::BloomDesign*>(&detail::spec_of(shape.design));
  if (bloom == nullptr || !shape.has_blocks()) return;
  shape.capacity = 1;
  shape.blocks += 64;
  detail::Storage storage(shape);
  std::memset(storage.view().block(block), 0xff, shape.block_bits / 8);
  const Health health = storage.health();
  require(health.flooded && health.fullest_block == block && health.fullest_fill == 1,
          "a saturated block went unnoticed");
}

}  // namespace

void fuzz_health(std::string_view bytes) {
  Input input(bytes);
  const Shape shape = decode_shape(input, decode_design(input), 6);
  const Seed seed = decode_seed(input);
  const KeyList keys = decode_keys(input, 10);
  const auto filter = filter_of(shape, seed, keys);
  const Health health = filter->health();
  require_in_range(health, filter->shape());
  require((health.keys == 0) == keys.empty(), "health counts {} of {} keys", health.keys,
          keys.size());
  if (!is_built_once(shape.design)) check_growth(shape, seed, keys, decode_keys(input, 8));
  check_flood(shape, input.byte() % shape.blocks);
}

}  // namespace wilt
