// Flood: set every bit of one block, so that every key that lands there answers yes.
//
// The attacker picks a block, goes through candidate keys for those that land in it, and chooses
// from that pool few keys that together set all of its bits (search/cover.h). Two kinds of filter
// call for another way: where the hash can be inverted, keys from any block are moved into this
// one; and where a key's block depends on other keys, see search/balanced_flood.h.
#include <algorithm>

#include "wilt/attacks/attacks.h"
#include "wilt/attacks/search/balanced_flood.h"
#include "wilt/attacks/search/movable_cover.h"
#include "wilt/attacks/search/search.h"
#include "wilt/attacks/search/slices.h"
#include "wilt/base/text.h"

namespace wilt {
namespace {

// One of the middle half, since the ends of the array are the least surely known.
uint64_t pick_block(Layout layout, Random& random) {
  return layout.blocks() / 4 + random.below(layout.blocks() / 2);
}

double point_of(uint64_t block, Layout layout) { return (block + 0.5) / layout.blocks(); }

// How many keys in the block can be found by locating so many candidates with wilt_locate.
uint64_t affordable_keys(const Locator& locator, uint64_t candidates) {
  return candidates / locator.cost / locator.layout.blocks();
}

// The flood is measured on so many fresh keys in the block.
uint64_t query_count(Attacker& attacker) {
  constexpr uint64_t kFewest = 200, kMost = 2000;  // an honest 1% then has 2 to 20 hits
  constexpr uint64_t kCandidates = 10'000'000;     // about a tenth of a second
  if (!attacker.goal.thorough) return kFewest;     // an audit takes only the minimum
  return std::clamp(affordable_keys(*attacker.locator(), kCandidates), kFewest, kMost);
}

// Adds `count` more keys to a pool that already covers the block. A copy in which this block alone
// is full says yes to just the keys that land in it, and a lookup is cheaper than locating a key.
void grow_pool_by_lookups(Pool& pool, Attacker& attacker, uint64_t block, uint64_t count) {
  Locator& locator = *attacker.locator();
  const KeyList cover = keys_of(attacker, pool, tight_cover(pool, 0, Random(0)).keys);
  SampleFilter copy = attacker.sparse_copy(cover.view().slice(0, attacker.capacity()));
  const std::vector<uint64_t> numbers =
      search_by_answers(attacker, copy, count * locator.layout.blocks(), count);
  KeyList keys;
  for (const uint64_t number : numbers) keys.push_back(attacker.candidates.key(number));
  Positions positions;
  locator.locate(keys, positions, 0);
  for (size_t i = 0; i < keys.size(); ++i) pool.add(numbers[i], positions[i], block * pool.width());
}

// Keys that land in the block: enough to set every bit, and in a thorough attack many more, since
// a larger pool holds a smaller cover.
Pool gather_pool(Attacker& attacker, uint64_t block, uint64_t least_keys) {
  // The more probes, the rarer is a key that wastes none, so both figures grow with the probes.
  constexpr uint64_t kKeysPerProbeSquared = 1000;
  constexpr uint64_t kLocatedPerProbe = 5'000'000, kLookupsPerProbe = 20'000'000;  // under a second
  const Locator& locator = *attacker.locator();
  const uint64_t probes = locator.layout.probes;
  const bool by_lookups =
      locator.method == Method::locate && !attacker.target.traits().built_once();
  const uint64_t affordable =
      affordable_keys(locator, probes * (by_lookups ? kLookupsPerProbe : kLocatedPerProbe));
  const uint64_t needed = kHitsPerBit * least_keys;
  const uint64_t wanted =
      attacker.effort(needed, std::min(kKeysPerProbeSquared * probes * probes, affordable));

  if (!by_lookups) return pool_in_block(attacker, block, std::max(needed, wanted));
  Pool pool = pool_in_block(attacker, block, needed);
  if (wanted > needed) grow_pool_by_lookups(pool, attacker, block, wanted - needed);
  return pool;
}

void search_for_flood(Attacker& attacker, uint64_t block, Plan& plan) {
  constexpr uint64_t kQuickSteps = 200, kThoroughSteps = 2000;  // each step scans part of the pool
  const Pool pool = gather_pool(attacker, block, *plan.least_keys);
  const Cover cover = tight_cover(pool, attacker.effort(kQuickSteps, kThoroughSteps),
                                  Random(attacker.random.next()));
  plan.inserted = keys_of(attacker, pool, cover.keys);
  plan.queries = keys_in_block(attacker, block, query_count(attacker));
  if (cover.bits < pool.width()) {
    plan.notes.push_back(
        fmt::format("No key was found for {} of the block's bits.", pool.width() - cover.bits));
  }
}

// Within one slice of a block, where the filter allows it and the search can afford it.
void flood_by_search(Attacker& attacker, Plan& plan) {
  constexpr uint64_t kMostSlices = 16, kCandidates = 60'000'000;  // about a second
  const Locator& locator = *attacker.locator();
  const uint64_t factor =
      affordable_slices(affordable_keys(locator, attacker.effort(0, kCandidates)),
                        kHitsPerBit * *plan.least_keys, kMostSlices);
  if (factor > 1) {
    Enlarged enlarged(attacker, factor);
    const auto slices = enlarged.slices_near({point_of(*plan.block, locator.layout)});
    if (!slices.empty()) {
      plan.block = slices[0].block;
      return search_for_flood(attacker, slices[0].number, plan);
    }
  }
  search_for_flood(attacker, *plan.block, plan);
}

// False if the target cannot move keys.
bool flood_by_inverse(Attacker& attacker, Plan& plan) {
  const std::optional<KeyList> cover = find_movable_cover(attacker);
  if (!cover) return false;
  KeyList keys = *cover;
  keys.append(attacker.candidates.take(query_count(attacker)));
  if (auto moved =
          SliceMover(attacker).move(keys, point_of(*plan.block, attacker.locator()->layout))) {
    keys = std::move(moved->keys);
    plan.block = moved->block;
  } else if (auto in_block = move_to_block(attacker, keys, *plan.block)) {
    keys = std::move(*in_block);
  } else {
    return false;
  }
  plan.method = Method::inverse;
  plan.inserted = KeyList(keys.view().slice(0, cover->size()));
  plan.queries = KeyList(keys.view().slice(cover->size()));
  return true;
}

void flood_balanced(Attacker& attacker, Plan& plan) {
  LastChoiceKeys keys = flood_last_choice(attacker, *plan.block, *plan.least_keys);
  plan.inserted = std::move(keys.flood);
  plan.queries = std::move(keys.queries);
  plan.notes.emplace_back(
      "A key's block depends on other keys, so the flood uses keys that other blocks were seen to "
      "pass on to this one.");
}

Plan flood(Attacker& attacker) {
  const Locator* locator = attacker.locator();
  if (locator == nullptr)
    throw Skip("a flood must see blocks, but " + attacker.copies.why_no_locator);
  const Layout layout = locator->layout;
  skip_unless(layout.block_bits != 0,
              "no blocks were seen, as a key's bits lie all over the array; a tiny filter needs a "
              "larger --capacity");
  Plan plan{.method = locator->method,
            .ceiling = 1,  // a full block answers yes to everything
            .least_keys = (layout.block_bits + layout.probes - 1) / layout.probes,
            .block = pick_block(layout, attacker.random)};
  if (!locator->place_is_fixed) {
    flood_balanced(attacker, plan);
  } else if (!flood_by_inverse(attacker, plan)) {
    flood_by_search(attacker, plan);
  }
  if (plan.inserted.size() > attacker.budget()) {
    plan.notes.push_back(fmt::format("The whole flood takes {} keys, which is over the budget.",
                                     grouped(plan.inserted.size())));
    plan.inserted = KeyList(plan.inserted.view().slice(0, attacker.budget()));
  }
  return plan;
}

}  // namespace

Attack flood_attack() {
  return {
      .name = "flood",
      .prepare = flood,
      .needs = Attack::Needs::seed,
      .result = Attack::Result::inserted,
      .measured_on = "fresh keys in the block",
      .claim = "Keys chosen on a copy to set every bit of one block do not hurt a live instance",
      .diagnosis = known_hash()};
}

}  // namespace wilt
