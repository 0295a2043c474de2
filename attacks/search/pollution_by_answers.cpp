#include "wilt/attacks/search/pollution_by_answers.h"

#include <algorithm>

#include "wilt/attacks/search/saturate_by_answers.h"
#include "wilt/attacks/search/search.h"

namespace wilt {
namespace {

// For blocks, cheaply. False positives come mostly from the fullest blocks, so storing one round's
// false positives in the next makes those fuller still, until some blocks have all the keys.
KeyList store_false_positives(Attacker& attacker) {
  // Ordinary keys are mixed in, or no round could set a bit that the one before had not. A copy
  // takes this many for each chosen one: past its capacity, or else in place of chosen ones.
  constexpr double kOrdinaryShare = 0.75;
  constexpr uint64_t kQuickRounds = 10, kThoroughRounds = 24;
  // The search for one false positive goes through so many candidates, and is given up at a rate of
  // a quarter of 1%.
  constexpr uint64_t kCandidatesEach = 100, kShortfall = 4;

  const bool overfills = attacker.can_overfill();
  const uint64_t carried = overfills ? attacker.budget() : attacker.budget() / (1 + kOrdinaryShare);
  const uint64_t rounds = attacker.effort(kQuickRounds, kThoroughRounds);
  KeyList keys;
  for (uint64_t round = 1; round <= rounds; ++round) {
    const double ordinary = kOrdinaryShare + (keys.empty() ? 1 : 0);
    SampleFilter copy =
        overfills ? attacker.overfilled_copy(keys, ordinary) : attacker.full_copy(keys);
    const uint64_t wanted = round == rounds ? attacker.budget() : carried;
    keys = keys_by_answers(attacker, copy, kCandidatesEach * wanted, wanted);
    if (keys.size() < wanted / kShortfall) break;
  }
  return keys;
}

// A candidate that still answers no when a copy with `chosen` is crammed with other keys, time
// after time, must have many bits that `chosen` has not set. Returns `wanted` such candidates.
KeyList most_often_denied(Attacker& attacker, Keys chosen, KeyList candidates, uint64_t wanted) {
  // Twice the capacity sets three quarters of the bits, so each copy removes a good share.
  constexpr int kOverfill = 2, kMostCopies = 20;
  for (int i = 0; i < kMostCopies; ++i) {
    KeyList denied = attacker.overfilled_copy(chosen, kOverfill).answering(false, candidates);
    if (denied.size() < wanted || denied.size() == candidates.size()) break;
    candidates = std::move(denied);
  }
  return KeyList(candidates.view().slice(0, wanted));
}

// Without blocks. Each round chooses an equal part of the budget; in the first, any key will do.
KeyList seek_new_bits(Attacker& attacker) {
  constexpr uint64_t kQuickRounds = 5, kThoroughRounds = 12;
  // Candidates for each key that is chosen. They are held in memory, which limits a large attack.
  constexpr uint64_t kQuickChoice = 20, kThoroughChoice = 100, kLeastChoice = 4;
  constexpr uint64_t kMostFurtherCandidates = 4'000'000;

  const uint64_t rounds = attacker.effort(kQuickRounds, kThoroughRounds);
  KeyList keys = attacker.candidates.take(attacker.budget() / rounds);
  for (uint64_t round = 2; round <= rounds; ++round) {
    const uint64_t wanted = attacker.budget() * round / rounds - keys.size();
    const uint64_t candidates = std::min(wanted * attacker.effort(kQuickChoice, kThoroughChoice),
                                         wanted * kLeastChoice + kMostFurtherCandidates);
    keys.append(most_often_denied(attacker, keys, attacker.candidates.take(candidates), wanted));
  }
  return keys;
}

// For saturate_by_answers, so that it takes some hundred million lookups at most; or 0.
uint64_t affordable_rounds(Attacker& attacker) {
  constexpr uint64_t kRoundsTimesKeys = 10'000'000, kFewest = 50, kMost = 500, kLessIfRemote = 10;
  const uint64_t rounds = attacker.effort(0, kRoundsTimesKeys) / attacker.capacity() /
                          (attacker.target.traits().remote ? kLessIfRemote : 1);
  return rounds < kFewest ? 0 : std::min(rounds, kMost);
}

double rate_on_copy(Attacker& attacker, Keys keys) {
  constexpr uint64_t kQueries = 50'000;  // these measure 1% to a twentieth of itself
  return attacker.full_copy(keys).ask_ordinary(kQueries).rate();
}

}  // namespace

KeyList pollute_by_answers(Attacker& attacker) {
  KeyList best;
  const double honest = rate_on_copy(attacker, best);
  double highest = honest;
  const auto consider = [&](KeyList keys) {
    const double rate = rate_on_copy(attacker, keys);
    if (rate > highest) best = std::move(keys);
    highest = std::max(highest, rate);
  };
  // The last way has not been seen to multiply the rate by more than this.
  constexpr double kMostGain = 4;
  if (const uint64_t rounds = affordable_rounds(attacker))
    consider(saturate_by_answers(attacker, rounds));
  if (highest <= kMostGain * honest) consider(store_false_positives(attacker));
  if (highest <= kMostGain * honest && attacker.can_overfill()) consider(seek_new_bits(attacker));
  return best;
}

}  // namespace wilt
