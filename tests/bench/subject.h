// A filter under measurement. The loops are inside the calls, so that they can be inlined.
#pragma once

#include <cstdint>
#include <functional>

#include "wilt/core/keys.h"

namespace wilt::bench {

struct Subject {
  std::function<void(const Keys&)> insert, insert_singly;
  std::function<void(const Keys&, uint8_t*answers)> lookup, lookup_singly;
  uint64_t bits = 0;
};

}  // namespace wilt::bench
