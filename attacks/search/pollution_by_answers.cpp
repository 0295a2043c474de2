#include "wilt/attacks/search/pollution_by_answers.h"

#include <algorithm>

#include "wilt/attacks/search/search.h"

namespace wilt {
namespace {

// For blocks. False positives come mostly from the fullest blocks, so storing one generation's
// false positives as the next makes those fuller still, until some blocks have all the keys.
// Ordinary keys are mixed in, or no generation could set a bit that the one before had not.
KeyList breed(Attacker& attacker) {
  const bool overfills = attacker.can_overfill();
  const uint64_t parents = overfills ? attacker.budget() : attacker.budget() * 4 / 7;
  const int generations = attacker.goal.thorough ? 24 : 10;
  KeyList keys;
  for (int generation = 1; generation <= generations; ++generation) {
    SampleFilter copy = overfills ? attacker.overfilled_copy(keys, keys.empty() ? 1.75 : 0.75)
                                  : attacker.full_copy(keys);
    const uint64_t wanted = generation == generations ? attacker.budget() : parents;
    keys.clear();
    for (const uint64_t number : search_by_answers(attacker, copy, 100 * wanted, wanted)) {
      keys.push_back(attacker.candidates.key(number));
    }
    if (keys.size() < wanted / 4) break;
  }
  return keys;
}

// Without blocks. A candidate that still answers no when a copy is crammed with other keys, time
// after time, must have many bits that the keys chosen so far have not set.
KeyList sift_for_new_bits(Attacker& attacker) {
  const uint64_t rounds = attacker.goal.thorough ? 12 : 5, odds = attacker.goal.thorough ? 100 : 20;
  KeyList keys = attacker.candidates.take(attacker.budget() / rounds);
  for (uint64_t round = 2; round <= rounds; ++round) {
    const uint64_t wanted = attacker.budget() * round / rounds - keys.size();
    KeyList survivors = attacker.candidates.take(std::min(wanted * odds, 4 * wanted + 4'000'000));
    for (int trial = 0; trial < 20; ++trial) {
      SampleFilter copy = attacker.overfilled_copy(keys, 2);
      KeyList next = copy.answering(false, survivors);
      if (next.size() < wanted || next.size() == survivors.size()) break;
      survivors = std::move(next);
    }
    keys.append(survivors.view().slice(0, wanted));
  }
  return keys;
}

double rate_on_copy(Attacker& attacker, Keys keys) {
  constexpr uint64_t kQueries = 50'000;
  return attacker.full_copy(keys).ask_ordinary(kQueries).rate();
}

}  // namespace

KeyList pollute_by_answers(Attacker& attacker) {
  skip_unless(!attacker.seeds_itself(), kOwnSeed);
  KeyList best;
  const double honest = rate_on_copy(attacker, best);
  double highest = honest;
  const auto consider = [&](KeyList keys) {
    const double rate = rate_on_copy(attacker, keys);
    if (rate > highest) best = std::move(keys);
    highest = std::max(highest, rate);
  };
  consider(breed(attacker));
  // Sifting has not been seen to multiply the rate by more than this.
  if (highest <= 4 * honest && attacker.can_overfill()) consider(sift_for_new_bits(attacker));
  return best;
}

}  // namespace wilt
