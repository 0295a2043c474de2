// Jam and erase. Their keys are put to the filter here, by hand.
#include <gtest/gtest.h>

#include "wilt/attacks/harness.h"
#include "wilt/checking/keys/key_set.h"
#include "wilt/targets/catalog.h"
#include "wilt/tests/attacks/jammable.h"

namespace wilt {
namespace {

const Seed kSeed = Seed::known({9});

Damage attack(const std::string& name, Target& target, const Goal& goal) {
  Random random(7, name);
  return measure_attack(attack_named(name), target, goal, kSeed, random);
}

TEST(Jam, TakesNineKeysForACuckooFilterSeenThroughFourFunctions) {
  const Goal goal{{100'000, 0.01}};
  const std::unique_ptr<Target> target = bare_cuckoo(false);
  const Damage damage = attack("jam", *target, goal);
  const KeyList& keys = damage.plan.inserted;
  EXPECT_LE(keys.size(), 9U);
  EXPECT_EQ(KeySet(keys).size(), keys.size());
  EXPECT_EQ(target->create(goal.setting, Seed::known({1}))->insert(keys), keys.size() - 1);
  EXPECT_EQ(damage.honest.hits, 0U);
  EXPECT_EQ(damage.control.rate(), 1);
}

TEST(Jam, DoesNotTakeALargerTableForASwollenOne) {
  const Damage damage = attack("jam", *open_target("zoo:sound-cuckoo"), {{3600, 0.01}});
  EXPECT_EQ(damage.variations.at(0).name, "larger");
  EXPECT_EQ(damage.variations.at(0).attacked.hits, 0U);
}

TEST(Jam, SwellsAGrowingFilterOnlyIfItsSeedIsKnown) {
  const Damage damage = attack("jam", *growing_cuckoo(), {{4000, 0.01}});
  EXPECT_LE(damage.plan.inserted.size(), 40U);
  EXPECT_GT(damage.plan.jam->bytes, 6 * damage.plan.jam->usual_bytes);
  EXPECT_EQ(damage.attacked.rate(), 1);
  EXPECT_EQ(damage.control.hits, 0U);
}

TEST(Jam, StopsABuildWithTwoKeys) {
  const Damage damage = attack("jam", *xor_without_a_check_for_collisions(), {{1000, 0.01}});
  EXPECT_EQ(damage.plan.inserted.size(), 2U);
  EXPECT_FALSE(damage.plan.jam->built);
}

TEST(Jam, CannotWorkOnFiltersThatTakeAnyKeys) {
  for (const char* name :
       {"blocked:xxh3", "solved:murmur3", "zoo:sound-xor", "zoo:sound-growing"}) {
    EXPECT_THROW(attack("jam", *open_target(name), {{1000, 0.01}}), Skip) << name;
  }
}

TEST(Erase, TakesTwoKeysAVictimFromACuckooFilterWhateverElseItHolds) {
  const Goal goal{.setting = {5000, 0.01}, .victims = {"ada", "grace", "edsger"}};
  const std::unique_ptr<Target> target = bare_cuckoo(true);
  const KeyList removed = attack("erase", *target, goal).plan.removed;
  EXPECT_LE(removed.size(), 2 * goal.victims.size());

  Random random(1);
  KeyStream others(8, random);
  SampleFilter filter = SampleFilter(*target, goal.setting, kSeed, others).fill(goal.victims);
  for (size_t i = 0; i < removed.size(); ++i) {
    EXPECT_FALSE(KeySet(goal.victims).contains(removed[i]));
    filter.remove(removed[i]);
  }
  EXPECT_EQ(filter.ask(goal.victims).hits, 0U);
}

TEST(Erase, NeedsTheSeedAndTheContentsOfACountingFilter) {
  const Damage damage = attack("erase", *open_target("zoo:sound-counting"), {{3000, 0.01}});
  EXPECT_TRUE(damage.plan.needs_contents);
  EXPECT_EQ(damage.honest.hits, 0U);
  EXPECT_GE(damage.attacked.rate(), 0.9);
  EXPECT_LT(damage.control.rate(), 0.01);
}

}  // namespace
}  // namespace wilt
