// A filter under measurement. The loops are inside the calls, so that they can be inlined.
#pragma once

#include <cstdint>
#include <functional>

#include "wilt/core/keys.h"

namespace wilt::bench {

inline constexpr unsigned kBitsPerKey = 16;

struct Subject {
  std::function<void(Keys)> insert, insert_singly;
  std::function<void(Keys, uint8_t*answers)> lookup, lookup_singly;
};

using Maker = Subject (*)(uint64_t capacity);

// Boost.Bloom on 8-byte integers; all of them are null if it was not found.
extern const Maker kBoostKeyed, kBoostBlock, kBoostMultiblock32, kBoostMultiblock64;
// Its fast_multiblock64<8> on strings.
extern const Maker kBoostKeyedStrings, kBoostStrings;

}  // namespace wilt::bench
