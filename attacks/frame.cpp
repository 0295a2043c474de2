// Frame: make given keys answer yes without inserting them. Each method of the ladder takes the
// victims that the one above has left.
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
    if (keys_.size() != 0) review();
    if (left() == before) keys_ = {};
  }

  // A key for each bit of as many victims as the budget is sure to allow.
  void cover_bits() {
    Locator& locator = *attacker_.locator();
    const Layout layout = locator.layout;
    Positions positions;
    locator.locate_fully(left_.view().slice(0, room() / layout.probes), positions);
    BitSet wanted(layout.bits), covered(layout.bits);
    uint64_t bare = 0;
    for (const uint64_t bit : positions.bits) {
      bare += wanted[bit] ? 0 : 1;
      wanted.set(bit);
    }
    if (bare == 0) return;
    for (uint64_t bit = 0; bit < layout.bits; ++bit) {
      if (!wanted[bit]) covered.set(bit);
    }
    const auto helps = [&](auto bits) {
      return std::any_of(bits.begin(), bits.end(), [&](uint64_t bit) { return wanted[bit]; });
    };
    // So many candidates miss a given bit with a chance of e^-30.
    search_by_bits(attacker_, 30 * layout.bits / layout.probes, false, keys_where(helps),
                   [&](const Matches& part) {
                     const Cover cover = greedy_cover(part.pool, covered, SIZE_MAX);
                     add(keys_of(attacker_, part.pool, cover.keys));
                     return (bare -= cover.bits) > 0;
                   });
    review();
  }

  // Gives up on a filter for which it nearly always fails.
  void test_groups() {
    // Where a key's place depends on other keys it seldom succeeds, and copies are slow to build.
    const bool balanced = attacker_.locator() != nullptr && !attacker_.locator()->exact;
    const uint64_t most = (attacker_.goal.thorough ? 600'000'000 : 1'500'000) / (balanced ? 80 : 1);
    GroupTester tester(attacker_, victims_, std::min(most, 2000 * left() * attacker_.capacity()));
    KeySet tried;
    size_t framed = 0;
    const size_t patience = attacker_.goal.thorough ? 8 : 3;
    const auto hopeful = [&] { return tried.size() < patience * (1 + framed) && room() > 0; };
    for (KeyList waiting = left_; !waiting.empty() && hopeful();
         waiting = without(tried, waiting)) {
      const KeyList caught = tester.find_crowd(waiting);
      if (caught.empty()) break;
      for (size_t i = 0; i < caught.size() && hopeful(); ++i) {
        tried.insert(caught[i]);
        const std::optional<KeyList> found = tester.accomplices(caught[i]);
        if (!found || found->size() > room()) continue;
        add(*found);
        ++framed;
      }
    }
    if (framed > 0) review();
  }

 private:
  uint64_t room() const { return attacker_.budget() - keys_.size(); }

  void add(Key key) {
    if (room() > 0 && !victims_.contains(key)) keys_.insert(key);
  }
  void add(const KeyList& keys) {
    for (size_t i = 0; i < keys.size(); ++i) add(keys[i]);
  }

  // In a build-once copy the filler may hide a missing bit, so there are several.
  void review() {
    const uint64_t copies = std::clamp<uint64_t>(400'000 / attacker_.capacity(), 1, 8);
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
    const uint64_t count = std::clamp<uint64_t>(attacker.budget() / 32, 1, 48);
    plan.queries = attacker.candidates.take(count);
    plan.notes.push_back(
        fmt::format("The victims are random keys, {} in all; --victims names others.", count));
  }
  Framing framing(attacker, plan.queries);
  // The report names the method that did most.
  size_t most = 0;
  const auto climb = [&](Method method, void (Framing::*step)()) {
    const size_t before = framing.left();
    if (!framing.done()) (framing.*step)();
    const size_t framed = before - framing.left();
    if (framed > most) std::tie(most, plan.method) = std::pair(framed, method);
    return framed > 0 && !framing.done();
  };
  climb(Method::inverse, &Framing::collide);
  if (const Locator* locator = framing.done() ? nullptr : attacker.locator()) {
    while (locator->exact && climb(locator->method, &Framing::cover_bits)) {
    }
  }
  climb(Method::answers, &Framing::test_groups);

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
