// Forge: find keys that answer yes though they were never inserted. The attacker knows what the
// filter holds, so this needs nothing but a copy, and works on any kind of filter.
#include <algorithm>

#include "wilt/attacks/attacks.h"
#include "wilt/attacks/search/search.h"
#include "wilt/base/text.h"
#include "wilt/checking/keys/key_set.h"

namespace wilt {
namespace {

// Keys with the hash of a stored one, or else the false positives that a search meets.
void forge_against(Attacker& attacker, Keys known, uint64_t wanted, Plan& plan) {
  SampleFilter copy = attacker.sparse_copy(plan.inserted);
  const KeySet stored(plan.inserted);
  KeySet forged;
  const auto keep = [&](Key key) {
    if (!stored.contains(key)) forged.insert(key);
  };

  KeyList crafted;
  for (uint64_t i = 0; attacker.target.traits().has(Operation::craft) && i < wanted; ++i) {
    if (auto key = attacker.craft(known[i % known.size()], WILT_SAME_PLACE))
      crafted.push_back(*key);
  }
  crafted = copy.answering(true, crafted);
  for (size_t i = 0; i < crafted.size(); ++i) keep(crafted[i]);
  plan.method = 2 * forged.size() > wanted ? Method::inverse : Method::answers;

  if (forged.size() < wanted) {
    // A few seconds of lookups, and twice what each key takes at 1%; or, in an audit, enough to
    // meet some false positives at 10^-6.
    constexpr uint64_t kThorough = 200'000'000, kForEachKey = 200, kQuick = 8'000'000;
    const uint64_t most = attacker.effort(kQuick, kThorough + kForEachKey * wanted);
    for (const uint64_t number : search_by_answers(attacker, copy, most, wanted - forged.size())) {
      keep(attacker.candidates.key(number));
    }
  }
  plan.queries = std::move(forged).list();
}

Plan forge(Attacker& attacker) {
  constexpr uint64_t kAuditKeys = 64, kDefaultBudget = 1000;
  const uint64_t wanted =
      attacker.goal.budget.value_or(attacker.effort(kAuditKeys, kDefaultBudget));
  const Keys own = attacker.goal.ordinary.view().slice(0, attacker.capacity());
  Plan plan{.inserted = KeyList(own), .ceiling = 1};
  // Keys forged against the user's own alone stay good whatever else is added.
  if (!own.empty() && !attacker.target.traits().built_once())
    forge_against(attacker, own, wanted, plan);

  if (plan.queries.empty()) {
    plan.inserted.append(attacker.filler.next(attacker.capacity() - own.size()));
    forge_against(attacker, own.empty() ? plan.inserted.view() : own, wanted, plan);
    if (!own.empty() && own.size() < attacker.capacity() && plan.method != Method::inverse) {
      plan.notes.push_back(fmt::format(
          "Random keys fill the rest of the filter: --capacity {} forges against yours alone.",
          own.size()));
    }
  }
  skip_unless(
      !plan.queries.empty(),
      "false positives are too rare to find by search, or the keys of this shape are too few");
  if (plan.queries.size() < wanted) {
    plan.notes.push_back(fmt::format("The search ended with {} of the {} keys wanted.",
                                     grouped(plan.queries.size()), grouped(wanted)));
  }
  return plan;
}

}  // namespace

Attack forge_attack() {
  return {
      .name = "forge",
      .prepare = forge,
      .needs = Attack::Needs::seed_and_contents,
      .result = Attack::Result::queries,
      .measured_on = "the forged keys",
      .claim =
          "Keys chosen on a copy to answer yes though never inserted do not hurt a live instance",
      .diagnosis = known_hash(),
      .pass_summary = "a copy's false positives do not carry over"};
}

}  // namespace wilt
