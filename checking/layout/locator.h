// Finding the bits that a key sets, on copies of a filter whose seed is known.
#pragma once

#include <memory>

#include "wilt/checking/layout/bit_set.h"
#include "wilt/checking/layout/layout.h"

namespace wilt {

// How an attacker learns where keys go, best first.
enum class Method { inverse, locate, saved_bytes, answers };

class Locator {
 public:
  virtual ~Locator() = default;

  // Replaces `positions` with bits below layout.bits. It may miss some of a key's bits, the more so
  // if the keys crowd together, but gives none wrongly. Each worker may call it from its own
  // thread.
  virtual void locate(Keys keys, Positions& positions, unsigned worker) = 0;

  // Slower, and seldom misses a bit.
  virtual void locate_fully(Keys keys, Positions& positions) { locate(keys, positions, 0); }

  // Of a copy that holds these keys, which fill its capacity. Meaningful if `place_is_fixed`.
  virtual BlockFills fills(Keys stored) = 0;

  Layout layout;
  Method method = Method::locate;
  // False if a key's place depends on other keys. `locate` then gives its last choice.
  bool place_is_fixed = true;
  unsigned workers = 1;
  size_t batch = 0;   // the number of keys that `locate` takes most cheaply
  unsigned cost = 1;  // of one key, roughly, where wilt_locate is 1
};

// Each throws Skip, with the reason, if the target does not allow it.
std::unique_ptr<Locator> locator_from_locate(Target&, Setting, const Seed&, Random&);
std::unique_ptr<Locator> locator_from_saved_bytes(Target&, Setting, const Seed&, Random&);

// The better of the two.
std::unique_ptr<Locator> find_locator(Target&, Setting, const Seed&, Random&);

// The first `bits` of the array, as wilt_locate says that these keys would leave them.
BitSet located_bits(Instance& filter, Keys keys, uint64_t bits);

}  // namespace wilt
