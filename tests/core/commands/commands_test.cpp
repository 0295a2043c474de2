// wilt size and wilt measure, as a user runs them.
#include <nlohmann/json.hpp>

#include "wilt/tests/shell.h"

namespace wilt {
namespace {

class CoreCommands : public ShellTest {
 protected:
  nlohmann::json json_of(const std::string& command) {
    const Result result = run(command + " --json -");
    EXPECT_EQ(result.status, 0) << result.err;
    return nlohmann::json::parse(result.out);
  }
};

TEST_F(CoreCommands, SizeGivesOneSettingOrTheWholeTable) {
  auto size = json_of("wilt size --rate 0.01");
  EXPECT_NEAR(size["bits_per_key"].get<double>(), 9.593, 0.001);
  EXPECT_EQ(size["hashes"], 7);
  EXPECT_EQ(json_of("wilt size --rate 0.01 --design blocked --capacity 1")["bytes"], 64);
  EXPECT_EQ(json_of("wilt size")["table"].size(), 320);
  EXPECT_NE(run("wilt size").out.find("2^-20  1048575.5  2047.0 303.3"), std::string::npos);
}

TEST_F(CoreCommands, MeasureFindsEachDesignsRateAndSpread) {
  struct Expected {
    double least_rate, most_rate, spread, lines;
  };
  const Expected expected[] = {
      {0.00085, 0.00091, 5.6, 1}, {0.00062, 0.00066, 3.4, 2}, {0.0009, 0.0011, 1.4, 2}};
  auto rows = json_of(
      "wilt measure --design blocked,threshold,two-choice --capacity 8192 "
      "--bits-per-key 16 --hashes 11 --run-seed 1 --svg plot.svg")["measurements"];
  for (size_t i = 0; i < std::size(expected); ++i) {
    EXPECT_GT(rows[i]["rate"], expected[i].least_rate);
    EXPECT_LT(rows[i]["rate"], expected[i].most_rate);
    EXPECT_NEAR(rows[i]["load_spread"].get<double>(), expected[i].spread, 0.1);
    EXPECT_NEAR(rows[i]["lines_per_lookup"].get<double>(), expected[i].lines, 0.02);
  }
  EXPECT_NE(read("plot.svg").find("two-choice"), std::string::npos);
}

TEST_F(CoreCommands, PackedHalvesTheRateOfThreshold) {
  auto packed = json_of(
      "wilt measure --design packed --capacity 131072 --bits-per-key 16 "
      "--precision 0.03 --run-seed 1");
  EXPECT_LT(packed["rate_high"], 0.00031);
  EXPECT_LE(packed["bits_per_key"], 16);
}

// 2^-15 is 0.00305%. To tell that from 0.0033% by lookups alone would take seconds.
TEST_F(CoreCommands, SolvedFitsFifteenBitsOfFingerprintInSixteen) {
  auto solved = json_of(
      "wilt measure --design solved --capacity 131072 --bits-per-key 16 "
      "--precision 0.15 --run-seed 1");
  EXPECT_EQ(solved["hashes"], 15);
  EXPECT_LT(solved["rate_low"], 0x1p-15);
  EXPECT_LE(solved["bits_per_key"], 16);
  EXPECT_LE(solved["lines_per_lookup"], 1.3);
}

TEST_F(CoreCommands, MeasureDoesNotDependOnTheNumberOfCores) {
  const std::string command =
      "wilt measure --design classic,threshold3 --capacity 30000 --bits-per-key 8 --run-seed 5";
  const std::string one_core =
      "taskset -c $(grep -Po 'Cpus_allowed_list:\\s*\\K\\d+' /proc/self/status) ";
  EXPECT_EQ(json_of(command), json_of(one_core + command));
}

TEST_F(CoreCommands, BadSettingsExitWithOneLine) {
  for (const char* command :
       {"wilt size --design cuckoo", "wilt size --rate 1e-20",
        "wilt size --design split-block --hashes 7", "wilt size --block-bits 512",
        "wilt measure --design blocked", "wilt size --design solved --rate 0.01 --hashes 6",
        "wilt measure --design solved --capacity 1000 --bits-per-key 2",
        "wilt measure --design blocked --capacity 10 --bits-per-key 8 --block-bits 300"}) {
    const Result result = run(command);
    EXPECT_EQ(result.status, 2) << command;
    EXPECT_EQ(result.err.find('\n'), result.err.size() - 1) << result.err;
  }
}

}  // namespace
}  // namespace wilt
