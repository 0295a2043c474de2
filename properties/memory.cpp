// A filter gives back the memory that it took.
#include "wilt/base/process/memory.h"

#include <algorithm>

#include "wilt/base/text.h"
#include "wilt/checking/sample_filter.h"
#include "wilt/checking/transcript.h"
#include "wilt/properties/checks.h"

namespace wilt {
namespace {

// Each of these piles up more than kFarTooMuchMemory if its memory is kept: a fixed buffer of
// 64 MiB, half a kilobyte for each lookup, or the table of a large filter.
constexpr size_t kSmallFilters = 8, kLookups = 1'000'000, kLargeFilters = 2500;

Outcome bounded(Context& context) {
  skip_unless(!context.traits().remote, "the filter lives in another process");
  const uint64_t before = own_memory().allocated;
  uint64_t most = 0;
  const auto weigh = [&](const std::string& after) {
    most = std::max(most, std::max(own_memory().allocated, before) - before);
    require(most < kFarTooMuchMemory, Symptom::memory, "holds {} MiB more after {}",
            grouped(most / kMebibyte), after);
  };

  const Setting small = nearest_setting(context, {100, kUsualRate});
  context.note_case(spell(small) + ", fill it with any keys, and keep it");
  std::vector<SampleFilter> live;
  while (live.size() < kSmallFilters) {
    live.push_back(SampleFilter(context, small).fill());
    weigh(fmt::format("making {} for {}", counted(live.size(), "filter"), describe(small)));
  }
  context.note_case("look up a million distinct keys");
  live[0].ask_ordinary(kLookups);
  weigh("a million lookups");

  const Setting large = nearest_setting(context, {100'000, 1e-4});
  context.note_case(spell(large) + ", insert any key, destroy it, and so on");
  for (size_t made = 1; made <= kLargeFilters; ++made) {
    SampleFilter(context, large).offer_ordinary(1);
    if (made % 100 == 0) {
      weigh(fmt::format("making and destroying {} filters for {}", grouped(made), describe(large)));
    }
  }
  return passed(fmt::format("at most {} MiB more after {} filters and a million lookups",
                            most / kMebibyte, grouped(kLargeFilters)));
}

}  // namespace

std::vector<Check> memory_checks() {
  return {{.id = "memory.bounded",
           .claim = "Small filters, lookups and destroyed filters do not pile up memory",
           .cause = "A call leaks, or each filter reserves a large fixed buffer",
           .finds = {Symptom::memory},
           .run = bounded,
           .work = 1.3}};
}

}  // namespace wilt
