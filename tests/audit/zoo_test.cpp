// The audit catches each planted bug, and raises no finding against a sound filter.
#include "wilt/targets/zoo/zoo.h"

#include <set>

#include "wilt/audit/checks.h"
#include "wilt/checking/statistics/ideal_filter.h"
#include "wilt/targets/builtin/core_target.h"
#include "wilt/tests/audit/auditing.h"

namespace wilt {
namespace {

using testing::HasSubstr;
using Zoo = AuditTest;

// Bugs that need --deep take minutes: tests/audit/trials.py runs them.
TEST_F(Zoo, EachBugIsCaughtByItsCheckAndByTheReplay) {
  for (const Specimen& bug : zoo()) {
    if (bug.check.empty() || bug.reach == Specimen::deep) continue;
    const Audited first = audit("zoo:" + bug.name + " --only " + bug.check);
    ASSERT_EQ(first.status, 1) << first.out << first.err;
    EXPECT_EQ(run(first.check(bug.check)["replay"]).status, 1) << bug.name;
  }
}

TEST_F(Zoo, EveryOtherCheckIsSeenToFail) {
  std::string keys;
  for (int i = 0; i < 20'000; ++i)
    keys += "\xc3\xa9" + std::string(68, 'k') + std::to_string(i) + '\n';
  write("keys.txt", keys);
  const std::pair<std::string, std::string> cases[] = {
      {"keys.capacities", "zoo:stops-early"},
      {"keys.every-capacity", "zoo:unlucky-sizes --deep"},
      {"rate.lowest", "zoo:even-stride --deep"},
      {"load.huge", "zoo:index-31 --deep"},
      {"yours.setting", "zoo:wrong-formula --capacity 3000 --rate 0.0005"},
      {"yours.keys", "zoo:vector-differs --keys keys.txt"},
      {"yours.rate", "zoo:end-ignored --keys keys.txt"},
  };
  std::set<std::string> seen_to_fail;
  for (const auto& [id, arguments] : cases) {
    EXPECT_EQ(audit(fmt::format("{} --only {}", arguments, id)).check(id)["status"], "fail") << id;
    seen_to_fail.insert(id);
  }
  for (const Specimen& bug : zoo()) seen_to_fail.insert(bug.check);
  for (const Check& check : all_checks()) {
    EXPECT_TRUE(check.threat != Threat::none || seen_to_fail.contains(check.id)) << check.id;
  }
  EXPECT_EQ(audit("zoo:sound --only 'yours.*' --keys keys.txt --capacity 3000 --rate 0.0005")
                .json["summary"],
            "The selected checks hold on ordinary keys.");
}

TEST_F(Zoo, SoundFiltersPass) {
  for (const Specimen& filter : zoo()) {
    if (!filter.check.empty()) continue;
    const Audited result =
        audit("zoo:" + filter.name + (filter.name == "sound-integers" ? " --threat none" : ""));
    EXPECT_EQ(result.status, 0) << result.out << result.err;
  }
}

TEST_F(Zoo, EveryDesignPassesWithEachKeyedHash) {
  for (const std::string& design : core_target_names()) {
    for (const char* hash : {":siphash", ":aes"}) {
      const Audited result = audit(design + hash + " --threat observer");
      EXPECT_EQ(result.status, 0) << result.out << result.err;
    }
  }
}

TEST_F(Zoo, AFailureIsShrunk) {
  EXPECT_THAT(audit("zoo:counter-wraps --only keys.repeated")
                  .check("keys.repeated")["case"]
                  .get<std::string>(),
              testing::MatchesRegex("create\\(1, [^\n]*\ninsert[a-z ]* \"a*\", [0-9]+ times"));
}

TEST_F(Zoo, ANearMissShowsItsPair) {
  EXPECT_THAT(audit("zoo:zeros-dropped --only near.padding")
                  .check("near.padding")["case"]
                  .get<std::string>(),
              HasSubstr("got yes hex:00"));
}

TEST_F(Zoo, TheReplayOfASelfSeededFilterSaysHowOftenItReproduced) {
  write("server.py",
        "import os, sys\nsys.path.insert(0, " + nlohmann::json(parts_folder()).dump() + ")\n" + R"(
import wilt_pipe
class Forgetful:
    def __init__(self, capacity, rate, seed): self.salt = os.urandom(8)
    def insert(self, key): return True
    def contains(self, key): return hash(self.salt + key) % 2 == 0
wilt_pipe.serve(Forgetful)
)");
  const std::string replay =
      audit("'pipe:python3 server.py' --only keys.many").check("keys.many")["replay"];
  EXPECT_THAT(run(replay).out, HasSubstr("reproduced in 10 of 10 runs"));
}

TEST(Ideal, TextbookSizingMissesOnOneKeyAndNotOnTwenty) {
  EXPECT_GT(textbook_rate({1, 0.01}), 0.0175);
  EXPECT_LT(textbook_rate({kTinyCapacity, 0.01}), 0.0125);
}

TEST(Docs, ListEveryCheckWithItsClaimAndCause) {
  const std::string page = read_file(WILT_DOCS "/checks.md", 1 << 20);
  for (const Check& check : all_checks()) {
    for (const std::string& text : {'`' + check.id + '`', check.claim, check.cause}) {
      EXPECT_NE(page.find(text), std::string::npos) << text;
    }
  }
}

}  // namespace
}  // namespace wilt
