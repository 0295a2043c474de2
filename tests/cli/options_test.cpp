// --set, in every command that takes a target.
#include <gmock/gmock.h>

#include "wilt/tests/shell.h"

namespace wilt {
namespace {

using testing::HasSubstr;

class Set : public ShellTest {
 protected:
  Set() { std::filesystem::copy(own_path().parent_path() / "options_plugin.so", path("f.so")); }

  static std::string replay_in(const std::string& report) {
    const size_t start = report.find("wilt ", report.find("replay"));
    return report.substr(start, report.find('\n', start) - start);
  }
};

TEST_F(Set, ReachesEachCheckOfAnAuditAndItsReplay) {
  EXPECT_EQ(run("wilt audit f.so --only keys.stored").status, 0);
  const Result result = run("wilt audit f.so --set 'lose=a=b,c d' --only keys.stored");
  ASSERT_EQ(result.status, 1) << result.err;
  EXPECT_THAT(result.out, HasSubstr("f.so with lose=a=b,c d"));
  EXPECT_EQ(run(replay_in(result.out)).status, 1);
}

TEST_F(Set, ReachesAFuzzerAndItsReplay) {
  if (!std::filesystem::exists(parts_folder() / "fuzzer")) GTEST_SKIP() << "there is no fuzzer";
  const Result result = run("wilt fuzz f.so --set 'lose=a=b,c d' --time 1 --jobs 1 --run-seed 1");
  ASSERT_EQ(result.status, 1) << result.err;
  EXPECT_EQ(run(replay_in(result.out)).status, 1);
  EXPECT_THAT(run("wilt fuzz f.so --set colour=red").err, HasSubstr("does not understand"));
}

TEST_F(Set, AFilterThatPromisesNoRateIsStillAttacked) {
  const Result attack =
      run("wilt attack forge f.so --set promise=1 --capacity 1000 --run-seed 1 --html page");
  EXPECT_THAT(attack.out, HasSubstr("The seed is no defence"));
  EXPECT_THAT(read("page"), HasSubstr("--set promise=1"));
  EXPECT_EQ(run("wilt audit f.so --set promise=1 --only attack.forge --run-seed 1").status, 1);
  EXPECT_EQ(run("wilt audit f.so --set promise=1 --only rate.typical --run-seed 1").status, 2);
}

TEST_F(Set, WhatIsNotUnderstoodIsAnErrorThatSaysWhatIs) {
  for (const auto& [command, cause] : std::vector<std::pair<std::string, std::string>>{
           {"audit f.so --set colour=red", "--set colour=red: f.so does not understand"},
           {"attack flood f.so --set colour=red", "--set colour=red: f.so does not understand"},
           {"audit f.so --set crash=now", "crashed"},
           {"audit f.so --set bits", "NAME=VALUE"},
           {"audit f.so --set =1", "NAME=VALUE"},
           {"audit wilt --set bits=16", "has no options"},
           {"audit " WILT_PLUGIN " --set bits=16", "add wilt_configure"},
           {"fuzz --set bits=16", "name one"},
           {"audit rocksdb --set bits=0", "bits=N (1 to 100)"},
           {"audit rocksdb --set bits=nan", "bits=N (1 to 100)"},
           {"audit rocksdb --set filter=cuckoo", "bloom or ribbon"},
           {"audit rocksdb --only yours.setting --capacity 1e4 --rate 0.1%", "--set"},
           {"attack pollute rocksdb --rate 0.1%", "--set"},
           {"attack pollute rocksdb --bits-per-key 16", "--set"}}) {
    const Result result = run("wilt " + command);
    EXPECT_EQ(result.status, 2) << command;
    EXPECT_THAT(result.err, HasSubstr(cause)) << command;
  }
}

}  // namespace
}  // namespace wilt
