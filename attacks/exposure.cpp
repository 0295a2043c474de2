#include "wilt/attacks/exposure.h"

#include <algorithm>
#include <set>

#include "wilt/base/text.h"
#include "wilt/core/keyed_tag.h"

namespace wilt {
namespace {

double reads_per_thousand(SampleFilter filter) {
  // So many reads give their number to 2%.
  constexpr uint64_t kEnoughReads = 2500, kFewestLookups = 50'000, kMostLookups = 1'000'000;
  uint64_t reads = 0, lookups = 0;
  while (lookups < (reads < kEnoughReads ? kMostLookups : kFewestLookups)) {
    reads += filter.filter().storage_reads(filter.ordinary_keys().next(kBatchKeys));
    lookups += kBatchKeys;
  }
  return 1000.0 * reads / lookups;
}

// The tag follows the key. If keys have one size, the tag is repeated or cut to take its place.
KeyList tagged(Keys keys, const SipHash& hash, const Traits& traits) {
  const size_t key_size = traits.key_size;
  KeyList result;
  for (size_t i = 0; i < keys.size(); ++i) {
    std::string key = key_size == 0 ? with_tag(keys[i], hash) : "";
    while (key.size() < key_size) key += std::string(bytes_of(hash(keys[i])));
    if (traits.takes_text()) key = to_hex(key);
    result.push_back(key_size == 0 ? key : key.substr(0, key_size));
  }
  return result;
}

}  // namespace

std::vector<WastedReads> measure_wasted_reads(Target& target, const Goal& goal,
                                              const Damage& damage, const Seed& seed,
                                              Random& random) {
  const bool raises_whole_rate = !damage.figures.budgets.empty();
  if (!target.traits().has(Operation::storage_reads) || !raises_whole_rate) return {};
  const Keys chosen = damage.plan.inserted;
  const uint64_t all = chosen.size(), capacity = goal.setting.capacity;
  LiveFilters live(target, goal, random);
  KeyStream absent(target.traits(), random);
  std::vector<WastedReads> results;
  for (const uint64_t hostile :
       std::set<uint64_t>{0, std::min(capacity / 100, all), std::min(capacity / 10, all), all}) {
    const KeyList stored = live.contents(chosen.slice(0, hostile));
    results.push_back(
        {hostile,
         reads_per_thousand(SampleFilter(target, goal.setting, seed, absent).fill(stored))});
  }
  return results;
}

HitCount measure_with_keyed_tag(const Attack& attack, Target& target, const Goal& goal,
                                const Damage& damage, Random& random) {
  // A small filter says little of the others, so several are measured.
  constexpr uint64_t kInserts = 400'000, kMostFilters = 64;
  const uint64_t filters = std::clamp<uint64_t>(kInserts / goal.setting.capacity, 1, kMostFilters);
  SipHash hash(draw_seed(random));
  const auto tag = [&](Call& call, const std::function<void()>& proceed) {
    const KeyList keys = tagged(call.key ? Keys(KeyList{*call.key}) : call.batch.value_or(Keys()),
                                hash, target.traits());
    if (call.batch) call.batch = keys.view();
    if (call.key) call.key = keys[0];
    proceed();
  };
  const std::unique_ptr<Target> guarded = intercept(target, tag);
  LiveFilters live(*guarded, goal, random);
  HitCount count;
  for (uint64_t i = 0; i < filters; ++i) {
    hash = SipHash(draw_seed(random));
    count +=
        attack.harm_to(live, damage.plan, draw_seed(random), damage.honest.queries / filters + 1);
  }
  return count;
}

}  // namespace wilt
