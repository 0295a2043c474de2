#include "wilt/attacks/search/movable_cover.h"

#include <algorithm>

#include "wilt/attacks/search/saturate.h"
#include "wilt/attacks/search/slices.h"

namespace wilt {
namespace {

// Nothing unless the locator confirms that all have landed in one block, with their bits.
template <class Craft>
std::optional<SliceMover::Moved> move_together(Attacker& attacker, Keys keys, Craft craft) {
  Locator& locator = *attacker.locator();
  const uint64_t width = locator.layout.block_bits;
  KeyList moved;
  for (size_t i = 0; i < keys.size(); ++i) {
    const std::optional<std::string> key = craft(keys[i]);
    if (!key) return std::nullopt;
    moved.push_back(*key);
  }
  Positions from, to;
  locator.locate_fully(keys, from);
  locator.locate_fully(moved, to);
  if (to.bits.empty()) return std::nullopt;
  const uint64_t block = to.bits[0] / width;
  for (size_t i = 0; i < keys.size(); ++i) {
    const bool strays = !to[i].empty() && to[i][0] / width != block;
    if (strays || !keeps_its_bits(from[i], to[i], width)) return std::nullopt;
  }
  return SliceMover::Moved{std::move(moved), block};
}

}  // namespace

std::optional<KeyList> find_movable_cover(Attacker& attacker) {
  const Locator& locator = *attacker.locator();
  if (!attacker.target.traits().has(Operation::craft) || !locator.place_is_fixed)
    return std::nullopt;
  constexpr uint64_t kTrialKeys = 4;  // spare the search if keys of this shape cannot be moved
  if (!move_to_block(attacker, attacker.candidates.take(kTrialKeys), 0)) return std::nullopt;

  // On RocksDB the long search gives 87 or 88 keys, where 86 is the least possible.
  constexpr Effort kLong{.seen = 24'000'000, .pooled = 400'000, .steps = 300};
  const uint64_t width = locator.layout.block_bits;
  const Effort brief{.seen = 4 * kHitsPerBit * width, .pooled = kHitsPerBit * width, .steps = 100};
  const bool is_cheap = locator.method == Method::locate;
  return saturate_any_block(attacker, attacker.goal.thorough && is_cheap ? kLong : brief).keys;
}

bool keeps_its_bits(std::span<const uint64_t> from, std::span<const uint64_t> to, uint64_t width) {
  if (from.empty() || to.empty()) return true;
  const uint64_t distance = to[0] / width * width - from[0] / width * width;
  return std::all_of(to.begin(), to.end(), [&](uint64_t bit) {
    return std::find(from.begin(), from.end(), bit - distance) != from.end();
  });
}

std::optional<KeyList> move_to_block(Attacker& attacker, Keys keys, uint64_t block) {
  const uint64_t place = block * attacker.locator()->layout.block_bits;
  auto moved = move_together(attacker, keys, [&](Key key) { return attacker.craft(key, place); });
  if (!moved || moved->block != block) return std::nullopt;
  return std::move(moved->keys);
}

// At another size, one slice in `factor_` straddles two blocks. Nothing is stored in the copy.
SliceMover::SliceMover(Attacker& attacker)
    : attacker_(attacker), taken_(attacker.locator()->layout.blocks()) {
  constexpr uint64_t kLargeCapacity = 50'000'000, kLeastFactor = 16, kMostFactor = 256;
  factor_ = std::clamp(kLargeCapacity / attacker.capacity(), kLeastFactor, kMostFactor);
  const Enlarged enlarged(attacker, factor_);
  if (accepts(attacker.target, attacker.copies.setting)) larger_ = attacker.empty_copy();
}

std::optional<SliceMover::Moved> SliceMover::move(Keys keys, double point) {
  constexpr int kMostTries = 32;
  const Layout layout = attacker_.locator()->layout;
  // The real filter's last block may be rounding, which the larger one does not multiply.
  const uint64_t slices = std::max<uint64_t>(1, factor_ * (layout.blocks() - 1));
  auto slice = static_cast<uint64_t>(point * slices);
  for (int i = 0; larger_ && i < kMostTries; ++i, slice = (slice + factor_ / 2 + 1) % slices) {
    auto moved = move_together(attacker_, keys, [&](Key key) {
      return attacker_.craft(*larger_, key, slice * layout.block_bits);
    });
    if (!moved || moved->block >= taken_.size() || taken_[moved->block]) continue;
    taken_[moved->block] = true;
    return moved;
  }
  return std::nullopt;
}

}  // namespace wilt
