// What a filter's count of its keys may be.
#pragma once

#include "wilt/targets/target.h"

namespace wilt {

// What a filter has been given since it was last empty.
struct Tally {
  uint64_t distinct = 0;       // keys that it holds
  uint64_t copies = 0;         // of those, and any whose removal it may not be able to count
  uint64_t most_distinct = 0;  // that it has held
};

// Throws Violation unless the count lies between the keys without and with their repeats, within
// the error of an honest estimate.
void require_fair_count(double count, Instance& filter, const Traits& traits, Setting setting,
                        const Tally& tally);

}  // namespace wilt
