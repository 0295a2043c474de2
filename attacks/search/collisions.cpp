#include "wilt/attacks/search/collisions.h"

#include <algorithm>

#include "wilt/attacks/search/search.h"
#include "wilt/base/text.h"

namespace wilt {

// Collisions are in proportion to the load. A Bloom filter's rate falls far faster.
std::optional<CollisionSearch> CollisionSearch::of(Attacker& attacker) {
  // An eighth of the load, asked eight times as often, then has a fifth of the hits all but surely.
  constexpr uint64_t kHits = 50, kLighter = 8, kShortfall = 5;
  // The search takes a few collisions with one key, and for a filter that grows, some dozens.
  constexpr uint64_t kFewestCollisions = 2, kMostCollisions = 64;
  constexpr uint64_t kQuickLookups = 8'000'000, kThoroughLookups = 10'000'000'000;
  if (attacker.target.traits().built_once()) return std::nullopt;
  const uint64_t most = attacker.effort(kQuickLookups, kThoroughLookups);

  SampleFilter full = attacker.empty_copy();
  const uint64_t stored = full.offer_ordinary(attacker.capacity());
  HitCount count;
  while (count.hits < kHits && count.queries < kHits * most / attacker.capacity()) {
    count += full.ask_ordinary(std::max<uint64_t>(kBatchKeys, count.queries / 4));
  }
  SampleFilter light = attacker.empty_copy();
  light.offer_ordinary(stored / kLighter + 1);
  if (count.hits == 0 ||
      kShortfall * light.ask_ordinary(kLighter * count.queries).hits < count.hits) {
    return std::nullopt;
  }
  const auto lookups_each = static_cast<uint64_t>(stored / count.rate());
  skip_unless(kFewestCollisions * lookups_each < most,
              fmt::format("one collision takes {} lookups; it takes fewer at a smaller --capacity",
                          grouped(lookups_each)));
  return CollisionSearch(attacker, lookups_each, std::min(most, kMostCollisions * lookups_each));
}

std::optional<KeyList> CollisionSearch::more(SampleFilter& copy) {
  const uint64_t lookups = std::min(lookups_left_, lookups_each_ / 4 + 1);
  if (lookups == 0) return std::nullopt;
  lookups_left_ -= lookups;
  return keys_by_answers(attacker_, copy, lookups, SIZE_MAX);
}

}  // namespace wilt
