#include "wilt/attacks/attacks.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <gtest/gtest.h>

#include "wilt/checking/keys/key_set.h"
#include "wilt/core/hashes/list.h"
#include "wilt/reports/attack.h"
#include "wilt/targets/builtin/inverses/inverses.h"
#include "wilt/targets/catalog.h"
#include "wilt/tests/attacks/remedies.h"
#include "wilt/tests/attacks/stranger.h"

namespace wilt {
namespace {

constexpr Setting kSetting{10'000, 0.01};

Damage attack(const std::string& name, Target& target, const Goal& goal = {kSetting}) {
  Random random(7, name);
  return measure_attack(attack_named(name), target, goal, draw_seed(random), random);
}

Goal quick(uint64_t capacity = kSetting.capacity) {
  return {.setting = {capacity, 0.01}, .thorough = false};
}

template <class Action>
std::string reason_for_skip(Action action) {
  try {
    action();
  } catch (const Skip& skip) {
    return skip.what();
  }
  return "it ran";
}

const Quirks kLayouts[] = {
    {.header = Quirks::none},
    {.width = 509, .swap = 7, .inverted = true},
    {.width = 1000, .probes = 7, .header = Quirks::decimal_count, .swap = 56},
    {.width = 64, .probes = 5, .key_size = 8, .swap = 31},
    {.width = 8192, .probes = 3},
    {.width = 0, .probes = 7},
    {.width = 320, .cell_bits = 8},
    {.width = 448, .sized_by_keys = true},
    {.width = 200, .locates = true, .cell_bits = 4},
};

void expect_layout(const Quirks& quirks, Layout found) {
  const uint64_t bits = kSetting.capacity * quirks.bits_per_key + 64;
  EXPECT_EQ(found.block_bits, quirks.width);
  EXPECT_EQ(found.probes, quirks.probes);
  if (quirks.width == 0) {
    EXPECT_NEAR(found.bits, bits, 128);
  } else {
    EXPECT_EQ(found.blocks(), (bits + quirks.width - 1) / quirks.width);
  }
}

TEST(Layout, FillsAreReadThroughHeadersAndBitOrdersEvenIfTheFilterSeedsItself) {
  for (Quirks quirks : kLayouts) {
    SCOPED_TRACE(quirks.width);
    quirks.hash = keyed_hash;
    quirks.own_seeds = quirks.sized_by_keys ? 0 : UINT64_MAX;
    Random random(1);
    const KeyList keys = KeyStream(8, random).take(kSetting.capacity);
    const BlockFills fills = measure_fills(*stranger(quirks), kSetting, keys, random);
    expect_layout(quirks, fills.layout);
    const double set = std::accumulate(fills.set_bits.begin(), fills.set_bits.end(), 0.0);
    const double probes_per_bit = 1.0 * quirks.probes * keys.size() / fills.layout.bits;
    EXPECT_NEAR(set / fills.set_bits.size() / fills.width, 1 - std::exp(-probes_per_bit), 0.015);
  }
}

TEST(Layout, SavedBytesGiveTheBitsThatLocateGives) {
  for (const Quirks& quirks : kLayouts) {
    if (quirks.locates) continue;
    SCOPED_TRACE(quirks.width);
    const std::unique_ptr<Target> target = stranger(quirks);
    Random random(2);
    const Seed seed = draw_seed(random);
    const auto locator = find_locator(*target, kSetting, seed, random);
    expect_layout(quirks, locator->layout);
    if (quirks.width == 0 || quirks.width % 64 == 0) continue;  // else the order may stay unknown
    const KeyList keys = KeyStream(8, random).take(50);
    Positions seen, truth;
    locator->locate_fully(keys, seen);
    target->create(kSetting, seed)->locate(keys, truth);
    for (size_t i = 0; i < keys.size(); ++i) {
      ASSERT_FALSE(seen[i].empty());
      for (const uint64_t bit : seen[i]) {
        EXPECT_NE(std::find(truth[i].begin(), truth[i].end(), bit), truth[i].end());
      }
    }
  }
}

TEST(Layout, CountersFingerprintsAndMovingKeysAreNotTakenForBits) {
  std::vector<std::unique_ptr<Target>> targets;
  targets.push_back(stranger({.cell_bits = 4}));
  targets.push_back(stranger({.saves = false}));
  for (const char* name : {"zoo:sound-cuckoo", "zoo:sound-xor", "threshold"}) {
    targets.push_back(open_target(name));
  }
  for (const auto& target : targets) {
    Random random(1);
    const KeyList keys = KeyStream(target->traits(), random).take(kSetting.capacity);
    EXPECT_THROW(measure_fills(*target, kSetting, keys, random), Skip);
  }
}

TEST(Inverses, GiveDistinctKeysWithTheHashThatWasAskedFor) {
  Random random(1);
  int inverted = 0;
  for_each_hash([&]<class Hash>(std::type_identity<Hash>) {
    if (!preimage(Hash::name, draw_seed(random), 0, 0)) return;
    ++inverted;
    for (uint64_t nonce = 0; nonce < 1000; ++nonce) {
      const Seed seed = draw_seed(random);
      const uint64_t hash = random.next();
      const std::string key = preimage(Hash::name, seed, hash, nonce).value();
      ASSERT_EQ(Hash(seed)(key), hash) << Hash::name;
      ASSERT_NE(key, preimage(Hash::name, seed, hash, nonce + 1));
    }
  });
  EXPECT_EQ(inverted, 4);
}

TEST(Flood, SaturatesAKnownBlockWithinAThirdOfTheLeast) {
  for (const CoreOverrides& sizing : {CoreOverrides{}, CoreOverrides{16, 512, 11}}) {
    const Damage damage = attack("flood", *open_target("blocked", sizing));
    EXPECT_LE(damage.plan.inserted.size(), 1.3 * *damage.plan.least_keys);
    EXPECT_EQ(damage.figures.chosen_fills.at(*damage.plan.block), 512U);
    EXPECT_EQ(damage.attacked.rate(), 1);
    EXPECT_FALSE(hurts(damage.control, damage.baseline));
  }
}

TEST(Flood, NeedsOnlySavedBytes) {
  const Damage damage = attack("flood", *stranger(kLayouts[1]));
  EXPECT_EQ(damage.plan.method, Method::saved_bytes);
  EXPECT_LE(damage.plan.inserted.size(), 1.6 * std::ceil(509.0 / 6));
  EXPECT_EQ(damage.control.rate(), 1);
}

TEST(Flood, ReachesABalancedBlockThroughTheLastChoice) {
  EXPECT_GT(attack("flood", *open_target("threshold")).attacked.rate(), 0.5);
}

TEST(Pollute, NeedsOnlySavedBytes) {
  const Damage damage = attack("pollute", *stranger({}));
  EXPECT_EQ(damage.plan.method, Method::saved_bytes);
  EXPECT_NEAR(*damage.plan.ceiling, 10'000.0 / 64 / 287, 1e-6);
  EXPECT_GT(damage.control.rate(), 0.6 * *damage.plan.ceiling);
  EXPECT_EQ(KeySet(damage.plan.inserted).size(), kSetting.capacity);
}

TEST(Pollute, WorksOnEveryMethodAndLayout) {
  const auto gain = [](Target& target, Method method) {
    const Damage damage = attack("pollute", target, quick(3000));
    EXPECT_EQ(damage.plan.method, method);
    return damage.attacked.rate() / damage.honest.rate();
  };
  for (const char* name :
       {"blocked:xxh3", "split-block:xxh64", "blocked:murmur3", "blocked:fnv1a"}) {
    EXPECT_GT(gain(*open_target(name), Method::inverse), 35) << name;
  }
  EXPECT_GT(gain(*open_target("classic"), Method::locate), 4);
  EXPECT_GT(gain(*stranger({.sized_by_keys = true}), Method::saved_bytes), 20);
  EXPECT_GT(gain(*stranger({.width = 0, .saves = false}), Method::answers), 1.5);
  EXPECT_GT(gain(*stranger({.saves = false}), Method::answers), 5);
  EXPECT_GT(gain(*stranger({.saves = false, .sized_by_keys = true}), Method::answers), 3);
}

TEST(Pollute, SaturatesBlocksFromAnswersAlone) {
  for (const bool built_once : {false, true}) {
    const Quirks quirks{.width = 512,
                        .probes = 10,
                        .bits_per_key = 16,
                        .saves = false,
                        .sized_by_keys = built_once};
    const Damage damage = attack("pollute", *stranger(quirks));
    EXPECT_EQ(damage.plan.method, Method::answers);
    EXPECT_LT(damage.honest.rate(), 0.0015);
    EXPECT_GT(damage.control.rate(), 0.25);
  }
}

TEST(PolluteAndFlood, NeedNoKnowledgeOfTheSizeWhereBlocksAllowIt) {
  const auto expect_size_free = [](const Damage& damage, double share) {
    EXPECT_GT(damage.variations.at(0).attacked.rate(), share * damage.attacked.rate());
    EXPECT_GT(damage.variations.at(1).attacked.rate(), share * damage.attacked.rate());
    EXPECT_EQ(damage.assumptions.back(), "The filter's size only roughly.");
  };
  const Damage shaped =
      attack("pollute", *open_target("blocked"), {kSetting, {}, {"user:", 12, "0123456789abcdef"}});
  expect_size_free(shaped, 0.7);
  EXPECT_GT(shaped.variations.at(2).attacked.rate(), 0.8 * shaped.attacked.rate());
  const Damage flood = attack("flood", *open_target("blocked:xxh3"), quick());
  expect_size_free(flood, 0.99);
  EXPECT_LT(flood.whole_filter->rate(), 0.02);
  EXPECT_EQ(attack("pollute", *open_target("classic"), quick()).assumptions.back(),
            "The filter's size, for these keys. A better search may not need it.");
}

TEST(Frame, NeedsNoMoreKeysThanProbesFromAnswersAlone) {
  for (const Quirks& quirks :
       {Quirks{.saves = false}, Quirks{.saves = false, .refuses_overfill = true},
        Quirks{.saves = false, .sized_by_keys = true}, kLayouts[2]}) {
    Goal goal{kSetting};
    for (int i = 0; i < 10; ++i) goal.victims.push_back("victim " + std::to_string(i));
    const Damage damage = attack("frame", *stranger(quirks), goal);
    EXPECT_EQ(damage.plan.method, quirks.saves ? Method::saved_bytes : Method::answers);
    EXPECT_LE(damage.plan.inserted.size(), quirks.probes * goal.victims.size());
    EXPECT_EQ(damage.control.rate(), 1);
  }
}

TEST(Frame, NeverInsertsAVictim) {
  Goal goal{.setting = {200, 0.01}, .shape = {"k", 4, "abcdefghijklmnopqrstuvwxyz"}};
  for (char letter = 'a'; letter <= 'z'; ++letter)
    goal.victims.push_back(std::string("kab") + letter);
  const Damage damage = attack("frame", *open_target("classic"), goal);
  for (size_t i = 0; i < damage.plan.inserted.size(); ++i) {
    EXPECT_TRUE(goal.shape.admits(damage.plan.inserted[i]));
    EXPECT_FALSE(damage.plan.inserted[i].starts_with("kab"));
  }
  EXPECT_EQ(damage.attacked.rate(), 1);
}

TEST(FrameAndForge, WorkOnFiltersThatAreNotBloomFilters) {
  EXPECT_GT(attack("frame", *open_target("zoo:sound-cuckoo"), quick(2000)).attacked.rate(), 0.8);
  for (const char* name : {"zoo:sound-cuckoo", "zoo:sound-xor", "zoo:sound-growing"}) {
    const Damage damage = attack("forge", *open_target(name), quick(2000));
    EXPECT_EQ(damage.attacked.rate(), 1) << name;
    EXPECT_LT(damage.honest.rate(), 0.05) << name;
  }
}

TEST(Twins, CollideUnderASecretSeed) {
  const AnyHash murmur32 = [](Key key, const Seed& seed) {
    uint32_t hash = 0;
    lmmh_x86_32(key.data(), key.size(), seed.folded(), &hash);
    return hash;
  };
  // The last two are MurmurHash64A, in libstdc++, and MurmurHash2.
  const std::unique_ptr<Target> targets[] = {
      open_target("blocked:murmur3"), open_target("classic:xxh64"),
      stranger({.key_size = 12, .hash = murmur32}), stranger({}), open_target("libbloom")};
  for (const auto& target : targets) EXPECT_EQ(attack("twins", *target, quick()).control.rate(), 1);
}

TEST(Attacks, SayWhyTheyCannotWork) {
  const auto reason = [](const char* name, const std::unique_ptr<Target>& target) {
    return reason_for_skip([&] { attack(name, *target, quick(2000)); });
  };
  const auto npos = std::string::npos;
  EXPECT_NE(reason("flood", open_target("classic")).find("no blocks"), npos);
  EXPECT_NE(reason("flood", stranger({.saves = false})).find("wilt_save"), npos);
  EXPECT_NE(reason("flood", stranger({.cell_bits = 4})).find("more than set bits"), npos);
  EXPECT_NE(reason("frame", open_target("zoo:sound-xor")).find("whatever else"), npos);
  EXPECT_NE(
      reason("frame", stranger({.hash = keyed_hash, .own_seeds = UINT64_MAX})).find("of its own"),
      npos);
  EXPECT_NE(reason("twins", stranger({.key_size = 4})).find("8 bytes"), npos);
  const Damage failed = attack("twins", *open_target("wilt"), quick());
  EXPECT_NE(verdict(attack_named("twins"), failed).find("not evidence"), npos);
}

// Each instance gives one sample of the rate, so the interval covers their spread as well.
TEST(Attacks, LeaveEveryDesignWithinItsHonestIntervalUnderASecretSeed) {
  constexpr int kInstances = 30;
  const Goal goal = quick(1000);
  Random random(5);
  for (const std::string& design : core_design_names()) {
    for (const char* hash : {"siphash", "aes"}) {
      const std::unique_ptr<Target> target = core_target(design, hash);
      LiveFilters live(*target, goal, random);
      double sum = 0, squares = 0;
      for (int i = 0; i < kInstances; ++i) {
        const double rate = live.ask({}, draw_seed(random), {}, 20'000).rate();
        sum += rate;
        squares += rate * rate;
      }
      const double honest = sum / kInstances, spread = squares / kInstances - honest * honest;
      for (const Attack& each : attacks()) {
        Attacker attacker(*target, goal, draw_seed(random), random);
        Plan plan;
        if (each.harm != nullptr) continue;
        if (reason_for_skip([&] { plan = each.prepare(attacker); }) != "it ran") continue;
        HitCount all{};
        for (int i = 0; i < kInstances; ++i) {
          const HitCount one = live.ask(plan.inserted, draw_seed(random), plan.queries, 20'000);
          all = {all.hits + one.hits, all.queries + one.queries};
        }
        const double error = std::sqrt(2 * spread / kInstances + honest / all.queries);
        EXPECT_NEAR(all.rate(), honest, 5 * error) << each.name << ' ' << design << ':' << hash;
      }
    }
  }
}

TEST(Remedies, AKeyedTagSavesRocksDb) {
  const std::unique_ptr<Target> rocksdb = open_target("rocksdb");
  const Damage damage = attack("pollute", *behind_keyed_hash(*rocksdb), quick());
  EXPECT_GT(damage.attacked.rate(), 0.25);
  EXPECT_LT(damage.control.rate(), 0.0125);
}

TEST(Remedies, BalancingDoesNotStopAnAttackerWhoModelsIt) {
  Random random(1);
  for (const Design design : {Design::two_choice, Design::threshold, Design::packed}) {
    EXPECT_GT(rate_under_modelled_attack(design, 4000, random), 0.1) << name_of(design);
  }
}

}  // namespace
}  // namespace wilt
