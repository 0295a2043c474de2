// Erase: make a filter lose chosen keys, by removing false positives. That breaks the contract of
// wilt_remove on purpose, as any program does that removes whatever the filter says it has.
#include "wilt/attacks/attacks.h"
#include "wilt/attacks/search/collisions.h"
#include "wilt/attacks/search/group_testing.h"
#include "wilt/attacks/search/search.h"
#include "wilt/base/text.h"

namespace wilt {
namespace {

bool remove_if_present(SampleFilter& filter, Key key) {
  return filter.filter().contains_one(key) && filter.filter().remove(key);
}

// A key that collides with a victim takes its fingerprint away, whatever else is stored. Another
// stored key may have put the same fingerprint there, so each victim gets two.
void erase_by_collisions(Attacker& attacker, CollisionSearch& search, Plan& plan) {
  SampleFilter copy = attacker.empty_copy();
  copy.filter().insert(plan.queries);
  copy.filter().insert(plan.queries.view().slice(0, attacker.capacity() - plan.queries.size()));
  const KeySet stored(plan.inserted);
  while (plan.removed.size() < attacker.budget() && copy.ask(plan.queries).hits > 0) {
    const std::optional<KeyList> found = search.more(copy);
    if (!found) break;
    const KeyList keys = without(stored, *found);
    for (size_t i = 0; i < keys.size() && plan.removed.size() < attacker.budget(); ++i) {
      if (remove_if_present(copy, keys[i])) plan.removed.push_back(keys[i]);
    }
  }
}

// In a counting filter, a false positive erases a victim if they share a counter that stands at
// one. Which do depends on all that is stored, so each is tried, and put back if it did nothing.
void erase_by_trial(Attacker& attacker, Plan& plan) {
  // A victim with one such counter is met by one false positive in about 1.4 times the capacity.
  const uint64_t patience = 4 * attacker.capacity();
  constexpr uint64_t kLookupsAtATime = 1'000'000, kMostLookups = 2'000'000'000;
  plan.inserted.append(attacker.filler.next(attacker.capacity() - plan.inserted.size()));
  plan.needs_contents = true;
  const KeySet stored(plan.inserted);
  SampleFilter copy = attacker.sparse_copy(plan.inserted);
  KeyList left = plan.queries;
  uint64_t in_vain = 0, lookups = 0;
  const auto goes_on = [&] {
    return !left.empty() && in_vain < patience && lookups < kMostLookups &&
           plan.removed.size() < attacker.budget();
  };
  for (; goes_on(); lookups += kLookupsAtATime) {
    const KeyList keys =
        without(stored, keys_by_answers(attacker, copy, kLookupsAtATime, SIZE_MAX));
    for (size_t i = 0; i < keys.size() && goes_on(); ++i, ++in_vain, lookups += left.size()) {
      if (!remove_if_present(copy, keys[i])) continue;
      if (copy.ask(left).hits == left.size()) {
        copy.filter().insert_one(keys[i]);
        continue;
      }
      plan.removed.push_back(keys[i]);
      left = copy.answering(true, left);
      in_vain = 0;
    }
  }
}

Plan erase(Attacker& attacker) {
  constexpr uint64_t kRandomVictims = 20;
  skip_unless(attacker.target.traits().has(Operation::remove),
              "it has no " + attacker.target.traits().function_name(Operation::remove));
  skip_unless(!attacker.seeds_itself(), kOwnSeed);
  Plan plan{.queries = attacker.goal.victims};
  if (plan.queries.empty()) {
    plan.queries = attacker.candidates.take(std::min(kRandomVictims, attacker.capacity()));
    plan.notes.push_back(fmt::format(
        "The victims are random keys, {} in all; --victims names others.", plan.queries.size()));
  }
  skip_unless(plan.queries.size() <= attacker.capacity(), "the victims exceed the --capacity");
  plan.inserted = plan.queries;
  const KeyList others = without(KeySet(plan.queries), attacker.goal.ordinary);
  plan.inserted.append(others.view().slice(0, attacker.capacity() - plan.inserted.size()));

  if (std::optional<CollisionSearch> search = CollisionSearch::of(attacker)) {
    erase_by_collisions(attacker, *search, plan);
  } else {
    erase_by_trial(attacker, plan);
  }
  skip_unless(!plan.removed.empty(), "no false positive was found whose removal loses a victim");
  plan.notes.emplace_back(
      "This needs a program that removes whatever the filter says it has. One that removes only "
      "what it stored is not exposed.");
  return plan;
}

// Of the victims that this filter holds.
HitCount victims_lost(LiveFilters& live, const Plan& plan, const Seed& seed, bool attacked) {
  SampleFilter filter = live.build(plan.inserted, seed, plan.removed);
  const KeyList held = filter.answering(true, plan.queries);
  for (size_t i = 0; attacked && i < plan.removed.size(); ++i) {
    remove_if_present(filter, plan.removed[i]);
  }
  return {held.size() - filter.ask(held).hits, held.size()};
}

}  // namespace

Attack erase_attack() {
  Diagnosis diagnosis = known_hash();
  diagnosis.advice =
      "Remove only keys that you know were stored. A secret seed or a keyed tag only stops the "
      "attacker "
      "choosing the victims: removing any false positive can lose some key.";
  diagnosis.needs_more_than_a_secret = true;
  return {.name = "erase",
          .prepare = erase,
          .needs = Attack::Needs::seed,
          .result = Attack::Result::removed,
          .measured_on = "victims are lost",
          .diagnosis = diagnosis,
          .takes_victims = true,
          .harm = victims_lost};
}

}  // namespace wilt
