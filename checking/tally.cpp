#include "wilt/checking/tally.h"

#include <algorithm>
#include <cmath>

#include "wilt/base/text.h"
#include "wilt/checking/fault.h"
#include "wilt/targets/violation.h"

namespace wilt {
namespace {

// An estimate from the bits set has a standard error of at most 0.67 sqrt(keys), which it reaches
// at a rate of a half. The usual formula is 11% low on 16 probes in one word.
double error_allowed(double keys) {
  constexpr double kBias = 0.15, kSixErrors = 4, kRounding = 1;
  return kBias * keys + kSixErrors * std::sqrt(keys) + kRounding;
}

}  // namespace

void require_fair_count(double count, Instance& filter, const Traits& traits, Setting setting,
                        const Tally& tally) {
  const double rate = std::max(setting.rate, filter.own_rate().value_or(0));
  // A full table says nothing of its keys, and a tiny one is full by chance.
  const bool has_room = traits.promised(WILT_GROWS) || tally.most_distinct <= setting.capacity;
  const bool is_readable =
      has_room && setting.capacity >= kTinyCapacity && rate <= kHighestSaneRate;
  // A counter may pass over the keys that the filter already seemed to have.
  const double passed_over = rate * tally.most_distinct;
  const double least = tally.distinct - passed_over - error_allowed(tally.most_distinct);
  const double most = tally.copies + error_allowed(std::max(tally.copies, tally.most_distinct));
  if (tally.most_distinct != 0 && !is_readable) return;
  require(count >= least && count <= most, "{} gave {:.6g} for {}{}",
          traits.function_name(Operation::count), count, counted(tally.distinct, "key"),
          tally.copies == tally.distinct ? "" : ", or " + grouped(tally.copies) + " with repeats");
}

}  // namespace wilt
