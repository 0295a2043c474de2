#include "wilt/checking/least_load.h"

#include <algorithm>
#include <cmath>

#include "wilt/base/text.h"
#include "wilt/checking/keys/series.h"
#include "wilt/checking/outcomes.h"
#include "wilt/checking/sample_filter.h"
#include "wilt/checking/transcript.h"

namespace wilt {
namespace {

// A table whose size is rounded up to a power of two is tightest somewhat below one.
constexpr uint64_t kTightCapacity = 15'000;
constexpr uint64_t kCapacities[] = {10'000, 12'000, 14'000, kTightCapacity, 16'384, 62'000};
constexpr int kFiltersOfEach = 2;

// Under a multiply-shift hash, about one cuckoo filter in ten jams early on 0, 1, 2 and so on, and
// one in two hundred below the least load. So a few filters screen for the first, and only a
// suspect is searched for the second. Each seldom misses it.
constexpr int kFiltersToScreen = 64, kFiltersOfASuspect = 2000;
constexpr double kClearlyEarlier = 0.97;

// Of the series, from its start or from anywhere; or without one, ordinary keys.
KeyList keys_for(Context& context, const KeySeries* series, bool from_start, uint64_t count) {
  if (series == nullptr) return KeyStream(context.traits(), context.random).take(count);
  KeyList keys;
  series->append(from_start ? 0 : context.random.next(), 0, 1, count, keys);
  return keys;
}

Outcome reach_least_load(Context& context, Setting setting, const KeySeries* series, int filters) {
  const auto count = static_cast<uint64_t>(std::ceil(kLeastLoad * setting.capacity));
  return context.attempt([&] {
    for (int i = 0; i < filters; ++i) {
      const KeyList keys = keys_for(context, series, i % 2 == 0, count);
      SampleFilter filter(context, setting);
      const size_t stored = filter.filter().insert(keys);
      if (stored == count && filter.filter().seal()) continue;

      Transcript transcript(context.traits());
      transcript.target().create(setting, filter.seed())->insert(keys.view().slice(0, stored + 1));
      const std::string what = stored == count ? "could not be built from" : "refused a key after";
      Failure failure{
          Symptom::refusal,
          fmt::format("a filter for {} {} {} {}, where it must take {}", describe(setting), what,
                      grouped(stored), series == nullptr ? "ordinary keys" : series->name,
                      grouped(count)),
          transcript.text()};
      failure.reduce_to(series == nullptr ? Conditions() : Conditions{Condition::structured_keys},
                        {Condition::key_length, Condition::special_key});
      if (stored == 0) failure.basis = Basis::unrelated;  // an empty table is not crowded
      return failed(failure);
    }
    return Outcome();
  });
}

// The fewest keys that any of so many filters takes before it refuses one.
uint64_t earliest_jam(Context& context, Setting setting, const KeySeries* series, int filters) {
  uint64_t fewest = setting.capacity;
  for (int i = 0; i < filters; ++i) {
    const KeyList keys = keys_for(context, series, true, setting.capacity);
    fewest = std::min<uint64_t>(fewest, SampleFilter(context, setting).filter().insert(keys));
  }
  return fewest;
}

// The capacity, within one doubling, at which the table has the least room to spare.
Setting tightest_from(Context& context, Setting start) {
  constexpr double kStep = 1.025, kMostRoom = 1.3;
  Setting tightest = start;
  double least_room = kMostRoom;
  for (Setting setting = start; setting.capacity < 2 * start.capacity; setting.capacity *= kStep) {
    if (!accepts(context.target, setting)) continue;
    const double stored =
        SampleFilter(context, setting).offer_ordinary(kMostRoom * setting.capacity + 1);
    if (stored / setting.capacity < least_room) tightest = setting;
    least_room = std::min(least_room, stored / setting.capacity);
  }
  return tightest;
}

Outcome search_if_suspect(Context& context, Setting start, const KeySeries& series) {
  return context.attempt([&] {
    const Setting setting = tightest_from(context, start);
    const uint64_t usual = earliest_jam(context, setting, nullptr, kFiltersOfEach);
    const bool suspect =
        earliest_jam(context, setting, &series, kFiltersToScreen) < kClearlyEarlier * usual;
    return reach_least_load(context, setting, &series, suspect ? kFiltersOfASuspect : 0);
  });
}

}  // namespace

Outcome judge_least_load(Context& context) {
  skip_unless(context.traits().promised(WILT_SLOTS), "the filter does not keep slots");
  Outcomes outcomes(context);
  for (const uint64_t capacity : kCapacities) {
    const Setting setting = nearest_setting(context, {capacity, kUsualRate});
    if (setting.capacity < kLeastLoadFrom || outcomes.already_failed({})) continue;
    outcomes.add(reach_least_load(context, setting, nullptr, kFiltersOfEach));
  }

  const Setting tight = nearest_setting(context, {kTightCapacity, kUsualRate});
  std::vector<KeySeries> all = counters(context.traits());
  for (const KeySeries& series : names(context.traits())) all.push_back(series);
  if (tight.capacity < kLeastLoadFrom || tight.capacity > kSeriesLength) all.clear();
  const auto goes_on = [&] { return !outcomes.already_failed({Condition::structured_keys}); };
  for (const KeySeries& series : all) {
    if (goes_on()) outcomes.add(reach_least_load(context, tight, &series, kFiltersOfEach));
  }
  if (!all.empty() && goes_on()) outcomes.add(search_if_suspect(context, tight, all.front()));

  Outcome outcome = outcomes.result();
  if (outcome.status != Status::pass) return outcome;
  return passed(fmt::format("on ordinary keys and on {} series", all.size()));
}

}  // namespace wilt
