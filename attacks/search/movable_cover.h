// Saturating blocks by construction. Where the hash can be inverted, a key can be moved to any
// block with its bits intact, so one hard search for a tight cover serves every block.
#pragma once

#include <optional>

#include "wilt/attacks/search/attacker.h"

namespace wilt {

// Few keys that would set every bit of a block, if they all lay in the same one. Nothing if the
// target cannot move keys. The attacker must have a locator that sees blocks.
std::optional<KeyList> find_movable_cover(Attacker& attacker);

// The keys, moved to `block`; or nothing unless the locator confirms where each has landed.
std::optional<KeyList> move_to_block(Attacker& attacker, Keys keys, uint64_t block);

// Moves keys to slices (slices.h), so that they stay together whatever the filter's size.
class SliceMover {
 public:
  explicit SliceMover(Attacker& attacker);

  // The keys, moved to one slice near a point from 0 to 1, in a block that no earlier call took.
  // Nothing if the filter does not allow it.
  struct Moved {
    KeyList keys;
    uint64_t block;
  };
  std::optional<Moved> move(Keys keys, double point);

 private:
  Attacker& attacker_;
  uint64_t factor_;
  std::optional<SampleFilter> larger_;
  std::vector<bool> taken_;
};

// Whether the second bits lie in their block as some of the first do in theirs.
bool keeps_its_bits(std::span<const uint64_t> from, std::span<const uint64_t> to, uint64_t width);

}  // namespace wilt
