#include "wilt/inspect/judge.h"

#include <algorithm>
#include <cmath>

#include "wilt/core/designs/design.h"
#include "wilt/core/designs/split_block.h"
#include "wilt/core/detail/format.h"

namespace wilt {
namespace {

uint64_t whole_keys(double estimate) {
  return std::clamp<double>(std::ceil(estimate), 1, kMostKeys);
}

uint32_t fill_of(const detail::View& view, uint64_t block) {
  const uint64_t block_bytes = view.shape.block_bits / 8;
  uint32_t fill = 0;
  for (uint64_t at = 0; at < block_bytes; at += sizeof(uint64_t)) {
    fill += std::popcount(view.word(block * block_bytes + at));
  }
  return fill;
}

}  // namespace

detail::View view_of(std::string_view bytes, Design design, unsigned block_bits, unsigned probes) {
  const Shape shape{design, 1, 8 * bytes.size() / block_bits, block_bits, probes};
  validate(shape);
  return {shape, reinterpret_cast<uint8_t*>(const_cast<char*>(bytes.data()))};
}

Health health_for_own_keys(detail::View view, const detail::FillModel& model, uint64_t most_keys,
                           double false_alarm) {
  const uint64_t implied = whole_keys(health_of_blocks(view, model, false_alarm).keys);
  view.shape.capacity = most_keys == 0 ? implied : std::min(implied, most_keys);
  Health health = health_of_blocks(view, model, false_alarm);
  if (most_keys != 0) health.keys = std::min<double>(health.keys, most_keys);
  return health;
}

BlockMap map_of(std::span<const detail::View> views) {
  constexpr uint64_t kMostCells = 1024;
  BlockMap map;
  for (const detail::View& view : views) map.blocks += view.shape.blocks;
  if (map.blocks == 0) return map;
  map.block_bits = views.front().shape.block_bits;
  map.blocks_per_cell = (map.blocks + kMostCells - 1) / kMostCells;
  uint64_t seen = 0;
  std::vector<uint32_t> firsts;
  for (const detail::View& view : views) {
    for (uint64_t block = 0; block < view.shape.blocks; ++block, ++seen) {
      const uint32_t fill = fill_of(view, block);
      if (seen % map.blocks_per_cell == 0) map.cells.push_back(firsts.emplace_back(fill));
      map.cells.back() = std::max(map.cells.back(), fill);
      map.full_blocks += fill == map.block_bits ? 1 : 0;
    }
  }
  map.shows_fullest = map.full_blocks < kMostCells / 4;
  if (!map.shows_fullest) map.cells = std::move(firsts);
  return map;
}

InspectedFilter judge_parquet_filter(const StoredFilter& stored) {
  using namespace detail::split_block;
  const std::string& bitset = stored.parts.at(0);
  const detail::View view = view_of(bitset, Design::split_block, kBlockBits, kWords);
  const Health health = health_for_own_keys(view, {.parts = kWords, .stripe_bits = kWordBits},
                                            stored.most_keys, kFalseAlarm);
  return {.kind = "Parquet",
          .bytes = bitset.size(),
          .rate = health.rate,
          .keys = health.keys,
          .flooded = health.flooded,
          .steered = health.degraded || health.overfilled,
          .map = map_of({&view, 1})};
}

InspectedFilter judge_saved_filter(const std::string& path) {
  const detail::Storage storage = detail::format::map_file(path, detail::format::kAnyIdentity);
  const Shape& shape = storage.shape();
  const Health health = storage.health();
  // Too many keys also raise the rate. They were steered only if it is too high for their number,
  // which for a design that balances its blocks is known to a few percent.
  constexpr double kErrorOfEstimate = 1.05;
  const auto is_degraded_for_its_keys = [&] {
    detail::View view = storage.view();
    view.shape.capacity = std::max(shape.capacity, whole_keys(kErrorOfEstimate * health.keys));
    return detail::spec_of(shape.design).health(view, kFalseAlarm).degraded;
  };
  const bool has_map =
      shape.has_blocks() && shape.design != Design::solved;  // whose bits are random
  const bool steered = health.degraded && is_degraded_for_its_keys();
  return {.kind = "wilt " + std::string(name_of(shape.design)),
          .bytes = shape.bytes(),
          .rate = health.rate,
          .keys = health.keys,
          .flooded = health.flooded,
          .steered = steered,
          .overfilled = health.overfilled,
          .map = has_map ? map_of({&storage.view(), 1}) : BlockMap()};
}

}  // namespace wilt
