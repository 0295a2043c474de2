// Flood: set every bit of one block, so that every key that lands there answers yes.
#include <algorithm>
#include <numeric>

#include "wilt/attacks/attacks.h"
#include "wilt/attacks/search/movable_cover.h"
#include "wilt/attacks/search/search.h"
#include "wilt/base/text.h"

namespace wilt {
namespace {

// Keys that set each bit this often on average leave it bare with a chance of e^-16, and with that
// of e^-10 if a third of their bits go unseen.
constexpr uint64_t kSureDepth = 16;

std::vector<uint32_t> indices(size_t count) {
  std::vector<uint32_t> all(count);
  std::iota(all.begin(), all.end(), 0);
  return all;
}

uint64_t query_count(Attacker& attacker) {
  const Locator& locator = *attacker.locator();
  const uint64_t affordable = attacker.goal.thorough ? 10'000'000 / locator.cost : 0;
  return std::clamp<uint64_t>(affordable / locator.layout.blocks(), 200, 2000);
}

Pool keys_in_block(Attacker& attacker, uint64_t block, uint64_t count) {
  const uint64_t blocks = attacker.locator()->layout.blocks();
  Pool pool = search_block(attacker, block, 4 * count * blocks, count);
  skip_unless(pool.size() > count / 8, "too few keys of this shape land in the block");
  return pool;
}

KeyList queries_in_block(Attacker& attacker, uint64_t block) {
  const Pool pool = keys_in_block(attacker, block, query_count(attacker));
  return keys_of(attacker, pool, indices(pool.size()));
}

// A copy in which this block alone is full says yes to just the keys that land in it, and a lookup
// is cheaper than locating every bit.
void sieve_into(Pool& pool, Attacker& attacker, uint64_t block, uint64_t count) {
  Locator& locator = *attacker.locator();
  const KeyList cover = keys_of(attacker, pool, tight_cover(pool, 0, Random(0)).keys);
  SampleFilter sieve = attacker.sparse_copy(cover.view().slice(0, attacker.capacity()));
  const std::vector<uint64_t> numbers =
      search_by_answers(attacker, sieve, count * locator.layout.blocks(), count);
  KeyList keys;
  for (const uint64_t number : numbers) keys.push_back(attacker.candidates.key(number));
  Positions positions;
  locator.locate(keys, positions, 0);
  for (size_t i = 0; i < keys.size(); ++i) pool.add(numbers[i], positions[i], block * pool.width());
}

void flood_by_search(Attacker& attacker, Plan& plan) {
  const Locator& locator = *attacker.locator();
  const uint64_t block = *plan.block, sure = kSureDepth * *plan.least_keys;
  const bool thorough = attacker.goal.thorough;
  const bool sieves = locator.method == Method::locate && !attacker.target.traits().built_once();
  // The more probes, the rarer is a key that wastes none.
  const uint64_t probes = locator.layout.probes;
  const uint64_t affordable = probes * (sieves ? 20'000'000 : 5'000'000) / locator.cost;
  const uint64_t wanted =
      thorough ? std::min(1000 * probes * probes, affordable / locator.layout.blocks()) : 0;

  Pool pool = keys_in_block(attacker, block, sieves ? sure : std::max(sure, wanted));
  if (sieves && wanted > sure) sieve_into(pool, attacker, block, wanted - sure);
  const Cover cover = tight_cover(pool, thorough ? 2000 : 200, Random(attacker.random.next()));
  plan.inserted = keys_of(attacker, pool, cover.keys);
  plan.queries = queries_in_block(attacker, block);
  if (cover.bits < pool.width()) {
    plan.notes.push_back(
        fmt::format("No key was found for {} of the block's bits.", pool.width() - cover.bits));
  }
}

// Sorts `keys` by how often they answered yes, which is added to `scores`.
void rank_by_answers(SampleFilter& copy, KeyList& keys, std::vector<uint32_t>& scores) {
  const std::vector<uint8_t> answers = copy.filter().answers(keys);
  std::vector<uint32_t> order = indices(keys.size()), before = scores;
  for (size_t i = 0; i < keys.size(); ++i) before[i] += answers[i] != 0 ? 1 : 0;
  std::stable_sort(order.begin(), order.end(),
                   [&](auto a, auto b) { return before[a] > before[b]; });
  KeyList sorted;
  for (const uint32_t i : order) {
    scores[sorted.size()] = before[i];
    sorted.push_back(keys[i]);
  }
  keys = std::move(sorted);
}

// A balanced design cannot refuse a key's last choice, but few keys get that far. With the block
// flooded by brute force, those that do are those that answer yes. Two teams take turns, one
// flooding with its best keys while the other is ranked.
void flood_last_choice(Attacker& attacker, Plan& plan) {
  const uint64_t most = attacker.capacity() / 2, least = *plan.least_keys;
  const uint64_t team_size = std::min((attacker.goal.thorough ? 400 : 60) * least,
                                      100'000'000 / attacker.locator()->layout.blocks());
  KeyList teams[2];
  std::vector<uint32_t> scores[2];
  for (int team = 0; team < 2; ++team) {
    const Pool pool = keys_in_block(attacker, *plan.block, team_size);
    teams[team] = keys_of(attacker, pool, indices(pool.size()));
    scores[team].resize(pool.size());
  }
  for (int turn = 0; turn < 16; ++turn) {
    const uint64_t brute = turn < 2 ? most : std::min(most, kSureDepth * least);
    SampleFilter copy = attacker.full_copy(teams[turn % 2].view().slice(0, brute));
    rank_by_answers(copy, teams[1 - turn % 2], scores[1 - turn % 2]);
  }
  plan.queries = KeyList(teams[1].view().slice(0, 2 * least));
  // Even the best keys are accepted earlier at times, so stop where more keys add little.
  std::vector<std::pair<uint64_t, uint64_t>> trials;
  uint64_t best = 0;
  for (uint64_t count = std::min(most, teams[0].size());
       count >= std::min(least, most) && count > 0; count = count * 3 / 4) {
    trials.emplace_back(count,
                        attacker.full_copy(teams[0].view().slice(0, count)).ask(plan.queries).hits);
    best = std::max(best, trials.back().second);
  }
  for (const auto& [count, hits] : trials) {
    if (hits >= 0.9 * best) plan.inserted = KeyList(teams[0].view().slice(0, count));
  }
  plan.notes.emplace_back(
      "A key's block depends on other keys, so the flood goes through keys' last choice, with "
      "those that were seen to get that far.");
}

bool flood_by_stencil(Attacker& attacker, Plan& plan) {
  const std::optional<KeyList> stencil = find_movable_cover(attacker);
  if (!stencil) return false;
  auto inserted = move_to_block(attacker, *stencil, *plan.block);
  auto queries =
      move_to_block(attacker, attacker.candidates.take(query_count(attacker)), *plan.block);
  if (!inserted || !queries) return false;
  plan.method = Method::inverse;
  plan.inserted = std::move(*inserted);
  plan.queries = std::move(*queries);
  return true;
}

Plan flood(Attacker& attacker) {
  const Locator* locator = attacker.locator();
  if (locator == nullptr) throw Skip("a flood must see blocks, but " + attacker.why_no_locator);
  const Layout layout = locator->layout;
  skip_unless(layout.block_bits != 0,
              "no blocks were seen, as a key's bits lie all over the array; a tiny filter needs a "
              "larger --capacity");
  Plan plan{.method = locator->method,
            .ceiling = 1,
            .least_keys = (layout.block_bits + layout.probes - 1) / layout.probes,
            .block = layout.blocks() / 4 + attacker.random.below(layout.blocks() / 2)};
  if (!locator->exact) {
    flood_last_choice(attacker, plan);
  } else if (!flood_by_stencil(attacker, plan)) {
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
