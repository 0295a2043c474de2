// Frame: make given keys answer yes without inserting them. The methods are tried best first, each
// on the victims that are left.
#include <algorithm>

#include "wilt/attacks/attacks.h"
#include "wilt/attacks/search/group_testing.h"
#include "wilt/attacks/search/search.h"
#include "wilt/base/text.h"

namespace wilt {
namespace {

class Framing {
 public:
  Framing(Attacker& attacker, Keys victims)
      : attacker_(attacker), victims_(victims), left_(victims) {}

  bool done() const { return left_.empty() || room() == 0; }
  size_t left() const { return left_.size(); }
  const KeyList& keys() const { return keys_.list(); }

  // One key a victim, with the same hash.
  void collide() {
    for (size_t i = 0; i < left_.size(); ++i) {
      if (const auto key = attacker_.craft(left_[i], WILT_SAME_PLACE)) add(*key);
    }
    const size_t before = left();
    if (keys_.size() != 0) drop_framed_victims();
    if (left() == before) keys_ = {};
  }

  // A key for each bit of as many victims as the budget is sure to allow.
  void cover_bits() {
    Locator& locator = *attacker_.locator();
    const Layout layout = locator.layout;
    Positions positions;
    locator.locate_fully(left_.view().slice(0, room() / layout.probes), positions);
    BitSet wanted(layout.bits), covered(layout.bits);
    uint64_t unset = 0;
    for (const uint64_t bit : positions.bits) {
      unset += wanted[bit] ? 0 : 1;
      wanted.set(bit);
    }
    if (unset == 0) return;
    for (uint64_t bit = 0; bit < layout.bits; ++bit) {
      if (!wanted[bit]) covered.set(bit);
    }
    const auto helps = [&](auto bits) {
      return std::any_of(bits.begin(), bits.end(), [&](uint64_t bit) { return wanted[bit]; });
    };
    // Candidates that set each bit so often on average miss a given one with a chance of e^-30.
    constexpr uint64_t kDepth = 30;
    search_by_bits(attacker_, kDepth * layout.bits / layout.probes, false, keys_where(helps),
                   [&](const Matches& part) {
                     const Cover cover = greedy_cover(part.pool, covered, SIZE_MAX);
                     add(keys_of(attacker_, part.pool, cover.keys));
                     unset -= cover.bits;
                     return unset > 0;
                   });
    drop_framed_victims();
  }

  // From answers alone. Gives up on a filter for which it nearly always fails.
  void test_groups() {
    constexpr uint64_t kQuickTries = 3, kThoroughTries = 8;  // for each victim that is framed
    GroupTester tester(attacker_, victims_, inserts_for_group_testing());
    KeySet tried;
    size_t framed = 0;
    const size_t patience = attacker_.effort(kQuickTries, kThoroughTries);
    const auto goes_on = [&] { return tried.size() < patience * (1 + framed) && room() > 0; };
    for (KeyList waiting = left_; !waiting.empty() && goes_on();
         waiting = without(tried, waiting)) {
      const KeyList accepted = tester.draw_group(waiting);
      if (accepted.empty()) break;
      for (size_t i = 0; i < accepted.size() && goes_on(); ++i) {
        tried.insert(accepted[i]);
        const std::optional<KeyList> found = tester.keys_that_frame(accepted[i]);
        if (!found || found->size() > room()) continue;
        add(*found);
        ++framed;
      }
    }
    if (framed > 0) drop_framed_victims();
  }

 private:
  uint64_t room() const { return attacker_.budget() - keys_.size(); }

  uint64_t inserts_for_group_testing() {
    constexpr uint64_t kQuick = 1'500'000, kThorough = 600'000'000;  // some seconds, at the most
    constexpr uint64_t kMostCopiesForAVictim = 2000;
    // Where a key's place depends on other keys it seldom succeeds, and copies are slow to build.
    constexpr uint64_t kLessIfBalanced = 80;
    const bool balanced = attacker_.locator() != nullptr && !attacker_.locator()->place_is_fixed;
    return std::min(attacker_.effort(kQuick, kThorough) / (balanced ? kLessIfBalanced : 1),
                    kMostCopiesForAVictim * left() * attacker_.capacity());
  }

  void add(Key key) {
    if (room() > 0 && !victims_.contains(key)) keys_.insert(key);
  }
  void add(const KeyList& keys) {
    for (size_t i = 0; i < keys.size(); ++i) add(keys[i]);
  }

  // In a build-once copy the filler may hide a missing bit, so there are several.
  void drop_framed_victims() {
    constexpr uint64_t kMostCopies = 8, kMostInserts = 400'000;  // each copy halves that risk
    const uint64_t copies =
        std::clamp<uint64_t>(kMostInserts / attacker_.capacity(), 1, kMostCopies);
    KeySet left;
    for (uint64_t i = 0; i < (attacker_.target.traits().built_once() ? copies : 1); ++i) {
      SampleFilter copy = attacker_.sparse_copy(keys());
      const KeyList denied = copy.answering(false, left_);
      for (size_t key = 0; key < denied.size(); ++key) left.insert(denied[key]);
    }
    left_ = std::move(left).list();
  }

  Attacker& attacker_;
  KeySet victims_, keys_;
  KeyList left_;
};

Plan frame(Attacker& attacker) {
  skip_unless(!attacker.seeds_itself(), kOwnSeed);
  Plan plan{.method = Method::inverse, .queries = attacker.goal.victims};
  if (plan.queries.empty()) {
    // Enough to measure, with a key to spare for each probe of nearly any filter.
    constexpr uint64_t kMostVictims = 48, kKeysForAVictim = 32;
    const uint64_t count =
        std::clamp<uint64_t>(attacker.budget() / kKeysForAVictim, 1, kMostVictims);
    plan.queries = attacker.candidates.take(count);
    plan.notes.push_back(
        fmt::format("The victims are random keys, {} in all; --victims names others.", count));
  }
  Framing framing(attacker, plan.queries);
  size_t most = 0;  // victims framed by one method, which the report names
  // Returns whether another try could frame more.
  const auto try_method = [&](Method method, void (Framing::*step)()) {
    const size_t before = framing.left();
    if (!framing.done()) (framing.*step)();
    const size_t framed = before - framing.left();
    if (framed > most) plan.method = method;
    most = std::max(most, framed);
    return framed > 0 && !framing.done();
  };
  try_method(Method::inverse, &Framing::collide);
  if (const Locator* locator = framing.done() ? nullptr : attacker.locator()) {
    bool goes_on = locator->place_is_fixed;
    while (goes_on) goes_on = try_method(locator->method, &Framing::cover_bits);
  }
  try_method(Method::answers, &Framing::test_groups);

  skip_unless(
      most > 0,
      "no keys within --budget were found that make a victim answer yes whatever else is stored");
  plan.inserted = framing.keys();
  plan.ceiling = 1;
  if (framing.left() > 0) {
    plan.notes.push_back(
        fmt::format("{} of the {} victims were not framed within the budget and "
                    "the time allowed.",
                    grouped(framing.left()), grouped(plan.queries.size())));
  }
  return plan;
}

}  // namespace

Attack frame_attack() {
  return {
      .name = "frame",
      .prepare = frame,
      .needs = Attack::Needs::seed,
      .result = Attack::Result::inserted,
      .measured_on = "the victims",
      .claim = "Keys chosen on a copy to make given keys answer yes do not hurt a live instance",
      .diagnosis = known_hash(),
      .takes_victims = true};
}

}  // namespace wilt
