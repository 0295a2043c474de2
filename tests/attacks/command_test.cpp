#include <algorithm>

#include <nlohmann/json.hpp>

#include "wilt/checking/keys/key_file.h"
#include "wilt/checking/sample_filter.h"
#include "wilt/targets/catalog.h"
#include "wilt/tests/shell.h"

namespace wilt {
namespace {

class AttackCommand : public ShellTest {
 protected:
  nlohmann::json attack(const std::string& arguments) {
    const Result result = run("wilt attack " + arguments + " --run-seed 1 --json -");
    EXPECT_EQ(result.status, 0) << result.err;
    return nlohmann::json::parse(result.out);
  }
};

TEST_F(AttackCommand, WritesKeysThatTakeAStockRocksDbTo57Percent) {
  const auto result =
      attack("pollute rocksdb --capacity 100000 --rate 0.01 --keys-out keys --html page");
  EXPECT_EQ(result["keys"], 100'000);
  EXPECT_EQ(result["rung"], "inverse");
  EXPECT_NEAR(result["honest_rate"], 0.0097, 0.001);
  EXPECT_GE(result["attacked_rate"], 0.57);
  EXPECT_GE(result["control_rate"], 0.57);
  EXPECT_GE(result["larger_rate"], 0.5);
  EXPECT_GE(result["split_rate"], 0.5);
  EXPECT_NEAR(result["one_percent_rate"], 0.015, 0.002);
  EXPECT_NE(read("page").find("<svg"), std::string::npos);

  const KeyList keys = read_key_file(path("keys"));
  ASSERT_EQ(keys.size(), 100'000U);
  Random random(9);
  KeyStream absent(20, random);
  const std::unique_ptr<Target> rocksdb = open_target("rocksdb");
  SampleFilter database(*rocksdb, {100'000, 0.01}, draw_seed(random), absent);
  EXPECT_GE(database.fill(keys).ask_ordinary(100'000).hits, 57'000U);
}

TEST_F(AttackCommand, HoldsKeysToAShapeAndABudget) {
  const auto result = attack(
      "pollute blocked:xxh3 --capacity 4000 --budget 1000 --prefix user: --length 11 --keys-out "
      "keys");
  EXPECT_GT(result["attacked_rate"], 0.1);
  EXPECT_LT(result["control_rate"], 0.0125);
  const KeyList keys = read_key_file(path("keys"), 11);
  ASSERT_EQ(keys.size(), 1000U);
  for (size_t i = 0; i < keys.size(); ++i) {
    ASSERT_TRUE(keys[i].starts_with("user:"));
    ASSERT_EQ(keys[i].find_first_not_of("0123456789abcdefghijklmnopqrstuvwxyz", 5), Key::npos);
  }
}

TEST_F(AttackCommand, ForgesAgainstTheUsersOwnKeysAndSeed) {
  run("seq 1000 >own");
  const auto result =
      attack("forge classic --capacity 1000 --keys own --budget 50 --keys-out keys --seed " +
             std::string(32, '0'));
  EXPECT_LT(result["honest_rate"], 0.05);
  const std::unique_ptr<Target> classic = open_target("classic");
  Random random(1);
  KeyStream unused(8, random);
  SampleFilter filter(*classic, {1000, 0.01}, Seed::known({}), unused);
  filter.add(read_key_file(path("own")));
  EXPECT_EQ(filter.ask(read_key_file(path("keys"))).hits, 50U);
}

TEST_F(AttackCommand, FramesEachVictimWithOneCollision) {
  write("victims", "alice\nbob\ncarol\n");
  const auto result = attack("frame leveldb --capacity 5000 --victims victims");
  EXPECT_EQ(result["keys"], 3);
  EXPECT_EQ(result["control_rate"], 1);
}

TEST_F(AttackCommand, ChoosesTheSameKeysOnOneCoreAsOnAll) {
  const Result result = run(R"(set -e
core=$(awk '/Cpus_allowed_list/ {print $2 + 0}' /proc/self/status)
for name in flood pollute frame forge; do
  wilt attack $name wilt --capacity 2000 --run-seed 4 --keys-out all
  taskset -c $core wilt attack $name wilt --capacity 2000 --run-seed 4 --keys-out one
  cmp all one
done)");
  EXPECT_EQ(result.status, 0) << result.out << result.err;
}

TEST_F(AttackCommand, SurvivesATargetThatHangs) {
  const std::string plugin = shell_command({own_path().parent_path() / "unruly.so"});
  const Result result = run("UNRULY=hang wilt attack forge " + plugin);
  EXPECT_EQ(result.status, 2);
  EXPECT_NE(result.err.find("made no progress in insert"), std::string::npos) << result.err;
  EXPECT_EQ(run("test -s ids && for id in $(cat ids); do while grep -qs '^State:.[RS]' "
                "/proc/$id/status; do sleep 0.1; ((++naps < 100)) || exit; done; done")
                .status,
            0);
}

TEST_F(AttackCommand, RefusesBadInputInOneLine) {
  write("empty", "");
  for (const auto& [arguments, cause] : std::vector<std::pair<std::string, std::string>>{
           {"drown wilt", "flood, pollute"},
           {"flood wilt --seed 12", "32 hex digits"},
           {"flood wilt --rate 1.5", "below 1"},
           {"erase wilt", "no remove"},
           {"flood classic", "no blocks"},
           {"flood rocksdb --rate 0.2", "refuses"},
           {"flood rocksdb --hashes 3", "core"},
           {"flood wilt --victims empty", "use frame"},
           {"frame wilt --victims empty", "no keys"},
           {"pollute wilt --budget 100001", "raise --capacity"},
           {"pollute wilt --prefix user: --length 5", "raise --length"},
           {"pollute wilt --alphabet aaa", "two different"},
           {"pollute wilt --alphabet ab --length 4", "too few keys"},
           {"pollute wilt --keys-out no/such/folder", "no/such"}}) {
    const Result result = run("wilt attack " + arguments);
    EXPECT_EQ(result.status, 2) << arguments;
    EXPECT_NE(result.err.find(cause), std::string::npos) << result.err;
    EXPECT_EQ(std::count(result.err.begin(), result.err.end(), '\n'), 1) << result.err;
  }
}

TEST_F(AttackCommand, TheDemoFitsOnePlainScreen) {
  const Result result = run(
      "wilt demo --run-seed 1 --json demo.json | tee screen; LC_ALL=C.UTF-8 wc -L <screen >width");
  EXPECT_LE(std::count(result.out.begin(), result.out.end(), '\n'), 23);
  EXPECT_LE(std::stoi(read("width")), 80);
  EXPECT_EQ(result.out.find('\x1b'), std::string::npos);
  EXPECT_NE(result.out.find("512 of 512 bits"), std::string::npos);
  EXPECT_NE(result.out.find("needs every key to be hostile"), std::string::npos);
  EXPECT_NE(result.out.find("1% of the keys hostile"), std::string::npos);
  const auto figures = nlohmann::json::parse(read("demo.json"));
  EXPECT_GE(figures["rocksdb"]["attacked_rate"], 0.57);
  EXPECT_LT(figures["wilt"]["control_rate"], 0.0125);
}

}  // namespace
}  // namespace wilt
