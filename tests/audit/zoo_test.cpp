// The audit catches each planted bug, and raises no finding against a sound filter.
#include "wilt/targets/zoo/zoo.h"

#include <map>
#include <set>

#include "wilt/audit/checks.h"
#include "wilt/checking/statistics/ideal_filter.h"
#include "wilt/targets/builtin/core_target.h"
#include "wilt/tests/audit/auditing.h"

namespace wilt {
namespace {

using testing::HasSubstr;
using Zoo = AuditTest;

// The one finding of each bug, and the check whose cause it gives.
const std::map<std::string, std::pair<const char*, const char*>> kFindings = {
    {"size-wraps", {"rate:huge-capacity", "settings.huge"}},
    {"even-stride", {"rate:small-capacity", "rate.small"}},
    {"probes-cycle", {"rate:small-capacity", "rate.small"}},
    {"shared-bits", {"rate", "rate.typical"}},
    {"wrong-formula", {"rate:low-rate", "rate.sweep"}},
    {"blocked-as-classic", {"rate:low-rate", "rate.sweep"}},
    {"loose-stages", {"rate:overfill", "rate.growth"}},
    {"skewed-blocks", {"rate", "load.blocks"}},
    {"rounding-hides", {"rate:tight-capacity", "rate.tightest"}},
    {"owns-up-to-less", {"rate:own-promise", "rate.own"}},
    {"starts-dirty", {"rate", "rate.part-full"}},
    {"repeats-fill", {"rate:repeats", "rate.after-repeats"}},
    {"clears-an-eighth", {"rate:clear", "rate.after-clear"}},
    {"remove-does-nothing", {"rate:remove", "rate.after-remove"}},
    {"merge-smears", {"rate:merge", "rate.after-merge"}},
    {"load-drops-probes", {"rate:save", "rate.after-load"}},
    {"hash-32", {"rate:very-low-rate", "rate.low"}},
    {"weak-on-counters", {"rate:structured-keys", "rate.counters"}},
    {"end-ignored", {"rate:structured-keys", "rate.names"}},
    {"zeros-dropped", {"rate:structured-keys", "near.padding"}},
    {"far-end-ignored", {"rate:structured-keys", "near.long"}},
    {"bit-skipped", {"rate:structured-keys", "near.bits"}},
    {"words-summed", {"rate:structured-keys", "near.rearranged"}},
    {"seed-ignored", {"weak-secret", "attack.pollute"}},
    {"constant-key", {"weak-secret", "attack.pollute"}},
    {"clear-keeps-hash", {"weak-secret:clear", "observer.reuse"}},
    {"clear-keeps-blocks", {"weak-secret:clear", "observer.reuse"}},
    {"seed-32", {"weak-secret:small-seed", "seed.space"}},
    {"remove-loses", {"lost-key:remove", "remove.others"}},
    {"refusal-evicts", {"lost-key:refused-insert", "keys.overfill"}},
    {"gives-up-soon", {"refusal", "keys.capacities"}},
    {"multiply-shift", {"refusal:structured-keys", "keys.least-load"}},
    {"empty-skipped", {"lost-key:special-key", "keys.edge"}},
    {"batch-differs", {"wrong-answer:batch", "batch.agrees"}},
    {"vector-differs", {"lost-key:batch+key-length", "batch.agrees"}},
    {"merges-any-size", {"lost-key:merge", "merge.keys"}},
    {"load-resizes", {"lost-key:save", "save.round-trip"}},
    {"process-salt", {"lost-key:other-process", "save.fresh-process"}},
    {"unsynchronised", {"lost-key:threads", "threads.inserts"}},
    {"shared-scratch", {"wrong-answer:threads", "threads.lookups"}},
    {"counter-wraps", {"lost-key:repeats", "keys.repeated"}},
    {"stops-early", {"refusal", "keys.capacities"}},
    {"clear-keeps-count", {"refusal:clear", "clear.reuse"}},
    {"stale-cache", {"lost-key:lookup-first", "model.sequences"}},
    {"count-stale", {"bad-result:count+merge", "count.operations"}},
    {"count-wraps", {"bad-result:count+large-capacity", "life.millions"}},
    {"count-races", {"bad-result:threads", "threads.inserts"}},
    {"shrink-skips", {"lost-key:rebuild", "rebuild.keys"}},
    {"shrinks-when-full", {"rate:rebuild", "rate.after-rebuild"}},
    {"old-file", {"lost-key:other-version", "save.against"}},
    {"save-unlocked", {"lost-key:save+threads", "threads.saves"}},
    {"loads-one-chunk", {"lost-key:save+large-capacity", "life.large"}},
    {"loads-full", {"refusal:save", "save.round-trip"}},
    {"load-doubles-probes", {"rate:save", "rate.after-load"}},
    {"small-buckets", {"refusal", "keys.capacities"}},
    {"unlucky-sizes", {"refusal", "keys.bands"}},
    {"compares-low-halves", {"refusal:repeats", "keys.series"}},
    {"text-low-bytes", {"rate:unicode+structured-keys", "rate.text"}},
    {"text-16-bits", {"rate:unicode+structured-keys", "near.text"}},
    {"text-strips-mark", {"lost-key:unicode", "keys.text"}},
    {"negative-index", {"crash:rare-key", "keys.many"}},
    {"zero-bits", {"crash:extreme-rate", "settings.edge"}},
    {"zero-capacity-hangs", {"hang:tiny-capacity", "settings.edge"}},
    {"loads-empty", {"crash:damaged-bytes", "save.damaged"}},
    {"load-trusts-size", {"memory:damaged-bytes", "save.damaged"}},
    {"destroy-leaks", {"memory", "memory.bounded"}},
    {"reads-past-key", {"crash:key-length", "keys.lengths"}},
};

// Bugs that need --deep take minutes: tests/audit/trials.py runs them.
std::vector<const Specimen*> specimens(bool bugs) {
  std::vector<const Specimen*> found;
  for (const Specimen& specimen : zoo()) {
    if (specimen.check.empty() != bugs && specimen.reach != Specimen::deep)
      found.push_back(&specimen);
  }
  return found;
}

class Bug : public AuditTest, public testing::WithParamInterface<const Specimen*> {};
class SoundFilter : public Bug {};
class WholeAudit : public Bug {};

std::string name_of_test(const testing::TestParamInfo<const Specimen*>& info) {
  std::string name = info.param->name;
  std::replace(name.begin(), name.end(), '-', '_');
  return name;
}

INSTANTIATE_TEST_SUITE_P(Zoo, Bug, testing::ValuesIn(specimens(true)), name_of_test);
INSTANTIATE_TEST_SUITE_P(Zoo, SoundFilter, testing::ValuesIn(specimens(false)), name_of_test);
INSTANTIATE_TEST_SUITE_P(LongZoo, WholeAudit, testing::ValuesIn(specimens(true)), name_of_test);

TEST_P(Bug, IsCaughtByItsCheckAndByTheReplay) {
  const Specimen& bug = *GetParam();
  const Audited first =
      audit("zoo:" + bug.name + ' ' + bug.arguments + " --threat observer --only " + bug.check);
  ASSERT_EQ(first.status, 1) << first.out << first.err;
  EXPECT_EQ(run(first.text("replay")).status, 1);
}

// The few checks that take half of an audit's time run only for their own bugs.
// tests/audit/trials.py leaves none out.
TEST_P(WholeAudit, GivesOneFindingWithTheRightCause) {
  constexpr double kHeavyWork = 6;
  const Specimen& bug = *GetParam();
  const auto [id, check] = kFindings.at(bug.name);
  const Threat threat = check_with_id(bug.check).threat;
  std::string arguments = fmt::format("zoo:{} {} --threat {} --only {}", bug.name, bug.arguments,
                                      name_of(threat), bug.check);
  for (const Check* other : select_checks({.threat = threat})) {
    if (other->work < kHeavyWork) arguments += ',' + other->id;
  }
  const Audited result = audit(arguments);
  ASSERT_THAT(result.findings(), testing::ElementsAre(id)) << result.out;
  EXPECT_EQ(result.text("cause"), check_with_id(check).cause);
}

TEST_P(SoundFilter, Passes) {
  const std::string& name = GetParam()->name;
  const Audited result = audit("zoo:" + name + (name == "sound-integers" ? " --threat none" : ""));
  EXPECT_EQ(result.status, 0) << result.out << result.err;
}

using LongChecks = AuditTest;

TEST_F(LongChecks, EveryOtherCheckIsSeenToFail) {
  std::string keys;
  for (int i = 0; i < 20'000; ++i)
    keys += "\xc3\xa9" + std::string(68, 'k') + std::to_string(i) + '\n';
  write("keys.txt", keys);
  const std::pair<std::string, std::string> cases[] = {
      {"keys.capacities", "zoo:stops-early"},
      {"keys.every-capacity", "zoo:stops-early --deep"},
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

TEST_F(Zoo, TheDefaultDesignPasses) {
  const Audited result = audit("wilt --threat observer");
  EXPECT_EQ(result.status, 0) << result.out << result.err;
}

using LongDesigns = AuditTest;

// A hash is the same code under every design, so the second one is tried with the default alone.
TEST_F(LongDesigns, Pass) {
  std::vector<std::string> targets = core_design_names();
  targets.emplace_back("blocked:aes");
  for (const std::string& target : targets) {
    const Audited result = audit(target + " --threat observer");
    EXPECT_EQ(result.status, 0) << result.out << result.err;
  }
}

TEST_F(Zoo, AFaultThatTakesAChanceCollisionHasOneIdUnderEverySeed) {
  for (const char* seed : {"2", "3", "4", "5"}) {
    const std::string command = "wilt audit zoo:remove-loses --only 'remove.*,model.*' --run-seed ";
    EXPECT_THAT(with_json(command + seed).findings(), testing::ElementsAre("lost-key:remove"));
  }
}

TEST_F(Zoo, AFailureIsShrunk) {
  EXPECT_THAT(
      audit("zoo:counter-wraps --only keys.repeated").text("case"),
      testing::MatchesRegex(
          "f1 = create\\(20, [^\n]*\ninsert\\(f1, \"[a-z]*\"\\), [0-9]+ times\ncontains.* -> no"));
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
