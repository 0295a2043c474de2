// What a filter's bits say about how it has been used.
#pragma once

#include <cstdint>

namespace wilt {

// With a secret seed and no more keys than its capacity, a filter is not ok() with at most this
// probability, unless the caller names another.
inline constexpr double kFalseAlarm = 1e-6;

struct Health {
  bool flooded = false;     // one block is fuller than chance allows: suspect chosen keys
  bool overfilled = false;  // more bits are set than `capacity` keys would set
  bool degraded = false;    // `rate` is above the promise by more than chance allows
  double keys = 0;          // an estimate of how many distinct keys it holds
  double rate = 0;          // the false-positive rate that the bits imply
  uint64_t fullest_block = 0;
  double fullest_fill = 0;  // the share of that block's bits that are set

  bool ok() const { return !flooded && !overfilled && !degraded; }
};

}  // namespace wilt
