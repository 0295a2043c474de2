#include "wilt/attacks/search/balanced_flood.h"

#include <algorithm>

#include "wilt/attacks/search/search.h"

namespace wilt {
namespace {

// Keys whose last choice is the block, with those that have most often answered yes first.
class RankedKeys {
 public:
  explicit RankedKeys(const KeyList& keys) {
    for (size_t i = 0; i < keys.size(); ++i) entries_.push_back({std::string(keys[i])});
  }

  KeyList best(size_t count = SIZE_MAX) const {
    KeyList keys;
    for (size_t i = 0; i < std::min(count, entries_.size()); ++i) keys.push_back(entries_[i].key);
    return keys;
  }

  // Asks a copy that these other keys have flooded.
  void rank(Attacker& attacker, Keys flood) {
    const std::vector<uint8_t> answers = attacker.full_copy(flood).filter().answers(best());
    for (size_t i = 0; i < answers.size(); ++i) entries_[i].yeses += answers[i] != 0 ? 1 : 0;
    std::stable_sort(entries_.begin(), entries_.end(),
                     [](const Entry& a, const Entry& b) { return a.yeses > b.yeses; });
  }

 private:
  struct Entry {
    std::string key;
    unsigned yeses = 0;
  };
  std::vector<Entry> entries_;
};

// Even the best keys stop at an earlier choice at times, so more keys keep adding a little. This
// tries ever shorter beginnings of `keys`, and returns the shortest that does nearly as well as
// any.
KeyList shortest_flood(Attacker& attacker, Keys keys, Keys queries, uint64_t fewest) {
  constexpr double kShortening = 0.75, kNearly = 0.9;
  uint64_t most_hits = 0, shortest = 0;
  for (uint64_t count = keys.size(); count >= fewest && count > 0; count *= kShortening) {
    const uint64_t hits = attacker.full_copy(keys.slice(0, count)).ask(queries).hits;
    most_hits = std::max(most_hits, hits);
    if (hits >= kNearly * most_hits) shortest = count;
  }
  return KeyList(keys.slice(0, shortest));
}

}  // namespace

// A stored key always answers yes, so there are two groups, and each is ranked on a copy that the
// other has flooded. In the end one gives the flood, and the other the queries.
LastChoiceKeys flood_last_choice(Attacker& attacker, uint64_t block, uint64_t least_keys) {
  // In multiples of `least_keys`. A group is large, since few of its keys get as far as the block.
  constexpr uint64_t kQuickGroup = 60, kThoroughGroup = 400, kQueries = 2;
  constexpr uint64_t kMostCandidates = 100'000'000;  // for each group: about a second
  // Each copy has other ordinary keys, so a key must get through in many to stay near the top.
  constexpr int kRounds = 8;

  const uint64_t group_size = std::min(attacker.effort(kQuickGroup, kThoroughGroup) * least_keys,
                                       kMostCandidates / attacker.locator()->layout.blocks());
  RankedKeys flood(keys_in_block(attacker, block, group_size));
  RankedKeys queries(keys_in_block(attacker, block, group_size));
  // Ordinary keys must fill the other blocks, or those would pass no key on.
  const uint64_t most_keys = attacker.capacity() / 2;
  for (int round = 0; round < kRounds; ++round) {
    // Until a group has been ranked, it can flood only by sheer numbers.
    const uint64_t count = round == 0 ? most_keys : std::min(most_keys, kHitsPerBit * least_keys);
    queries.rank(attacker, flood.best(count));
    flood.rank(attacker, queries.best(count));
  }
  KeyList asked = queries.best(kQueries * least_keys);
  KeyList inserted =
      shortest_flood(attacker, flood.best(most_keys), asked, std::min(least_keys, most_keys));
  return {std::move(inserted), std::move(asked)};
}

}  // namespace wilt
