#include "wilt/attacks/live_filters.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "wilt/checking/keys/key_set.h"

namespace wilt {

LiveFilters::LiveFilters(Target& target, const Goal& goal, Setting setting, Random& random)
    : target(target),
      setting(setting),
      goal_(goal),
      random_(random),
      ordinary_(target.traits(), random) {}

KeyList LiveFilters::with_users_keys(Keys chosen, Keys queries) const {
  KeyList keys(chosen.slice(0, setting.capacity));
  if (goal_.ordinary.empty()) return keys;
  KeySet taken(chosen);
  for (size_t i = 0; i < queries.size(); ++i) taken.insert(queries[i]);
  for (size_t i = 0; i < goal_.ordinary.size() && keys.size() < setting.capacity; ++i) {
    if (!taken.contains(goal_.ordinary[i])) keys.push_back(goal_.ordinary[i]);
  }
  return keys;
}

KeyList LiveFilters::contents(Keys chosen, Keys queries) {
  const uint64_t capacity = setting.capacity;
  KeyList keys = with_users_keys(chosen, queries);
  while (keys.size() < capacity) {
    keys.append(ordinary_.next(std::min<uint64_t>(kBatchKeys, capacity - keys.size())));
  }
  return keys;
}

SampleFilter LiveFilters::build(Keys chosen, const Seed& seed, Keys queries) {
  return SampleFilter(target, setting, seed, ordinary_).fill(with_users_keys(chosen, queries));
}

HitCount LiveFilters::ask(Keys chosen, const Seed& seed, Keys queries, uint64_t fresh) {
  SampleFilter filter = build(chosen, seed, queries);
  return queries.empty() ? filter.ask_ordinary(fresh) : filter.ask(queries);
}

double LiveFilters::baseline() {
  constexpr uint64_t kHits = 200, kMostQueries = 200'000;  // 200 hits give the rate to 7%
  SampleFilter filter = build({}, draw_seed(random_), {});
  const double promise = can_be_broken(filter.promise()) ? filter.promise() : 0;
  const double seen = filter.ask_ordinary(queries_for(kHits, promise, kMostQueries)).rate();
  // Without a promise there is only this one sample, of a filter that may have been lucky.
  constexpr double kLuck = 1.5, kMissedHits = 30;
  const double allowed = promise > 0 ? promise : kLuck * seen + kMissedHits / kMostQueries;
  // Keys from different sources coincide this often, if they are narrow.
  const size_t size = target.traits().key_size;
  const double overlap = size == 0 ? 0 : setting.capacity / std::pow(256.0, size);
  return std::max(allowed, seen) + overlap;
}

bool hurts(HitCount sample, double baseline) {
  constexpr double kAlpha = 1e-3;  // this decides words, and never fails an audit
  const auto once = [&](uint64_t) { return std::exchange(sample, {0, 0}); };
  return judge_instance({baseline, kAlpha}, once).decision == Decision::broken;
}

uint64_t queries_for(double hits, double rate, uint64_t most) {
  return rate * most > hits ? hits / rate : most;
}

}  // namespace wilt
