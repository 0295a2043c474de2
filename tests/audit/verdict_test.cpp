// No pass without evidence, no blame without fault, and one finding for a fault.
#include "wilt/base/process/machine.h"
#include "wilt/tests/audit/auditing.h"

namespace wilt {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

// A Python server whose class has these members. `Exact` never errs, and promises so.
std::string python(const std::string& members) {
  return R"(import os, time, wilt_pipe
class Exact:
    def __init__(self, capacity, rate, seed): self.keys = set()
    def insert(self, key): self.keys.add(key)
    def contains(self, key): return key in self.keys
class Mine(Exact):
)" + members +
         "\nwilt_pipe.serve(Mine)\n";
}

class NoPass : public AuditTest {
 protected:
  Audited expect_incomplete(const std::string& command, const char* advice) {
    Audited result = with_json(command + " --html r.html --junit r.xml");
    EXPECT_EQ(result.status, 2) << result.out;
    EXPECT_EQ(result.verdict(), "incomplete");
    EXPECT_THAT(result.out, HasSubstr("\nINCOMPLETE  "));
    EXPECT_THAT(read("r.html"), HasSubstr(">INCOMPLETE<"));
    EXPECT_THAT(read("r.xml"), HasSubstr("<error "));
    EXPECT_THAT(result.err, HasSubstr(advice));
    return result;
  }
};

TEST_F(NoPass, ForAPromiseThatCannotBeBroken) {
  EXPECT_EQ(expect_incomplete(unruly("yes,loose"), "too loose").check("rate.typical")["reason"],
            "power");
}

TEST_F(NoPass, ForAnOwnRateThatFollowsTheAskedOneFromAfar) {
  const Audited result = with_json(unruly("small,current_rate") + " --only rate.typical,rate.own");
  EXPECT_THAT(result.findings(), ElementsAre("rate:own-promise"));
}

TEST_F(NoPass, ForTheUsersRateWhereAFilterIgnoresIt) {
  const Audited free = with_json(unruly("ignore_rate") + " --only rate.typical,rate.own");
  EXPECT_EQ(free.status, 0);
  EXPECT_THAT(free.out, HasSubstr("at its own promise of 3%"));
  const Audited held =
      with_json(unruly("ignore_rate") + " --only yours.setting --capacity 1e5 --rate 0.001");
  EXPECT_EQ(held.status, 1);
  EXPECT_EQ(held.check("yours.setting")["promised"], 0.001);
  EXPECT_GT(held.check("yours.setting")["measured"], 0.005);
}

TEST_F(NoPass, ForAClearThatACurrentRateOwnsUpTo) {
  EXPECT_THAT(with_json(unruly("dirty_clear,current_rate") + " --only rate.after-clear").findings(),
              ElementsAre("rate:clear"));
}

TEST_F(NoPass, ForSlotsThatRefuseEveryKey) {
  write("keys.txt", "ada\n");
  EXPECT_THAT(with_json(unruly("slots,refuse_keys")).findings(), ElementsAre("refusal"));
  EXPECT_EQ(run(unruly("slots,refuse_keys") + " --only yours.keys --keys keys.txt").status, 1);
}

TEST_F(NoPass, ForARefusalThatHidesBehindSlotsOrAFailedRemoval) {
  EXPECT_THAT(with_json(unruly("slots,refuse_empty") + " --only keys.edge").findings(),
              ElementsAre("refusal:special-key"));
  EXPECT_THAT(with_json(unruly("never_removes") + " --only rate.after-remove").findings(),
              ElementsAre("rate:remove"));
}

TEST_F(NoPass, WhenTimeRunsOut) {
  const Audited result = expect_incomplete(
      unruly("slow,saves") + " --only keys.edge --time-limit 0.2", "raise or drop --time-limit");
  EXPECT_EQ(result.check("keys.edge")["reason"], "time");
  // Nor does accepting what was found in that time make up for the rest.
  expect_incomplete(unruly("slow,lose_empty") + " --only keys.edge --time-limit 2 --accept '*'",
                    "did not finish");
  // A finding outranks a gap.
  EXPECT_EQ(run(unruly("slow,lose_all") + " --only keys.stored,keys.edge --time-limit 2").status,
            1);
}

TEST_F(NoPass, WhenTheUsersSettingOrEverySettingIsRefused) {
  const Audited result = expect_incomplete(
      unruly("refuse_large") + " --only keys.stored,yours.setting --capacity 1e7 --rate 0.01",
      "refuses");
  EXPECT_EQ(result.check("yours.setting")["reason"], "refused");
  EXPECT_EQ(run(unruly("refuse_large") + " --only 'keys.[ms]*'").status, 0);
  expect_incomplete(unruly("refuse"), "refused every setting");
  expect_incomplete(unruly("refuse") + " --shard 2/4", "refused every setting");
}

TEST_F(NoPass, IsNotDueToAShardThatHoldsOnlyARefusedSweep) {
  EXPECT_EQ(run(unruly("refuse_large") + " --only 'keys.[ms]*' --shard 2/2").status, 0);
}

TEST_F(NoPass, ForAPatternNoneOfWhoseChecksApplies) {
  expect_incomplete(unruly("") + " --only 'save.*'", "no check of --only 'save.*' applies");
  expect_incomplete(unruly("") + " --only 'keys.stored,yours.*'", "needs --keys");
}

TEST_F(NoPass, ForASecretOfTheProcessUnlessItIsPromised) {
  const std::string salted = R"(    def insert(self, key): self.keys.add(hash(key) % 4096)
    def contains(self, key): return hash(key) % 4096 in self.keys)";
  const std::string command =
      "PYTHONHASHSEED=random wilt audit 'pipe:python3 server.py' --only seed.ignored --run-seed 1";
  write("server.py", python(salted));
  expect_incomplete(command, "KEYED");
  write("server.py", python("    promises = wilt_pipe.KEYED\n" + salted));
  const Audited trusted = with_json(command);
  EXPECT_EQ(trusted.status, 0);
  EXPECT_THAT(trusted.json["summary"].get<std::string>(), HasSubstr("taken on trust"));
}

TEST_F(NoPass, ForARateThatIsBrokenOnlyJustBeforeTheTableDoubles) {
  for (const char* seed : {"1", "2", "3", "4", "5"}) {
    const std::string command = "UNRULY=steps wilt audit " + plugin("unruly.so");
    EXPECT_EQ(run(command + " --only rate.tightest --run-seed " + seed).status, 1) << seed;
  }
}

TEST_F(NoPass, ForAWildWriteAtAHugeCapacity) {
  EXPECT_THAT(with_json(unruly("crash_huge") + " --only settings.huge").findings(),
              ElementsAre("crash:huge-capacity"));
}

TEST_F(NoPass, ForAFaultBehindAnAcceptedOne) {
  const std::string both = unruly("saves,load_allocates,load_crashes") + " --only save.damaged";
  EXPECT_THAT(with_json(both).findings(),
              ElementsAre("crash:damaged-bytes", "memory:damaged-bytes"));
  EXPECT_EQ(run(both + " --accept memory:damaged-bytes").status, 1);
  EXPECT_EQ(run(both + " --accept memory:damaged-bytes,crash:damaged-bytes").status, 0);
  EXPECT_EQ(run(both + " --accept save.damaged").status, 0);
  // A check's id does not accept a more general fault that fails it too.
  EXPECT_EQ(
      run(unruly("small") + " --only rate.typical,rate.tiny --accept rate:tiny-capacity").status,
      1);
}

TEST_F(NoPass, ForKeysThatPolluteOnlyTogether) {
  ASSERT_EQ(
      run("wilt attack pollute zoo:constant-key --capacity 4000 --run-seed 1 --keys-out k").status,
      0);
  const Audited result = audit("zoo:constant-key --only yours.rate --keys k");
  EXPECT_THAT(result.findings(), ElementsAre("rate:your-keys"));
  EXPECT_THAT(result.text("summary"), HasSubstr("with all your keys stored"));
}

using NoBlame = AuditTest;

TEST_F(NoBlame, ForAFilterThatStatesItsCurrentRate) {
  const Audited result = with_json(
      unruly("current_rate") + " --only rate.small,rate.tiny,rate.typical,rate.part-full,rate.own");
  EXPECT_EQ(result.status, 0) << result.out;
  EXPECT_EQ(result.check("rate.small")["status"], "pass");
}

TEST_F(NoBlame, ForFewKeysOfTheUsersOrAFilterThatNeverErrs) {
  write("keys.txt", "ada\ngrace\nedsger\n");
  EXPECT_EQ(audit("wilt --only 'yours.*' --keys keys.txt").status, 0);
  write("server.py", python("    def rate(self): return 0.0"));
  EXPECT_EQ(audit("'pipe:python3 server.py' --only rate.typical,rate.part-full").status, 0);
}

TEST_F(NoBlame, ForMemoryThatTheMachineLacks) {
  const Audited starved = with_json(
      "ulimit -v 300000; wilt audit packed --only yours.setting --capacity 3e7 --rate 0.01 "
      "--run-seed 1");
  EXPECT_EQ(starved.check("yours.setting")["reason"], "memory") << starved.out;
  const Audited killed = with_json(unruly("killed") + " --only keys.stored");
  EXPECT_EQ(killed.verdict(), "incomplete");
  write("server.py", python("    def insert(self, key): os.kill(os.getpid(), 9)"));
  EXPECT_EQ(audit("'pipe:python3 server.py' --only keys.stored").verdict(), "incomplete");
}

TEST_F(NoBlame, ForAPanicAtAHugeCapacityThatWiltStarved) {
  EXPECT_EQ(run(unruly("panic_huge") + " --only settings.huge").status, 0);
}

TEST_F(NoBlame, ForAServerThatIsSlowOrPaused) {
  const std::string command =
      "WILT_PIPE_TIMEOUT=1 wilt audit 'pipe:python3 server.py' --only yours.keys --keys keys.txt";
  ASSERT_EQ(run("seq 800 | sed s/^/k/ >keys.txt").status, 0);
  write("server.py", python("    def insert(self, key): time.sleep(0.0025); self.keys.add(key)"));
  EXPECT_EQ(run(command).status, 0);
  write("server.py", python(R"(    def insert(self, key):
        if key == b'k1':
            os.system(f'(sleep 3; kill -CONT {os.getpid()}) &')
            os.system(f'kill -STOP {os.getpid()}')
        self.keys.add(key))"));
  EXPECT_EQ(run(command).status, 0);
}

TEST_F(NoBlame, ButAServersHangIsFoundAndToldApart) {
  const std::string command =
      "WILT_PIPE_TIMEOUT=1 wilt audit 'pipe:python3 server.py' --only yours.keys --keys keys.txt";
  write("keys.txt", "ada\n");
  write("server.py", python("    def seal(self):\n        while b'ada' in self.keys: pass"));
  const Audited busy = with_json(command);
  EXPECT_THAT(busy.text("summary"), HasSubstr("at seal, the server ran without replying"));
  EXPECT_THAT(busy.out, Not(HasSubstr("flush")));
  write("server.py",
        python("    def seal(self):\n        if b'ada' in self.keys: time.sleep(1000)"));
  EXPECT_THAT(with_json(command).text("summary"), HasSubstr("stalled"));
}

TEST_F(NoBlame, LimitsComeFromControlGroupsOfBothVersions) {
  ASSERT_EQ(
      run(R"(mkdir -p {1,2}/proc/self 1/sys/fs/cgroup/{memory/job,cpu\,cpuacct} 2/sys/fs/cgroup/pod/job
      printf '4:memory:/job\n3:cpu,cpuacct:/elsewhere\n' >1/proc/self/cgroup
      cd 1/sys/fs/cgroup; echo 3000000 >memory/job/memory.limit_in_bytes
      echo 50000 >cpu,cpuacct/cpu.cfs_quota_us; echo 100000 >cpu,cpuacct/cpu.cfs_period_us
      cd ../../../../2; echo 0::/pod/job >proc/self/cgroup; cd sys/fs/cgroup/pod
      echo max >job/memory.max; echo 'max 100000' >job/cpu.max
      echo 3000000 >memory.max; echo '100000 100000' >cpu.max)")
          .status,
      0);
  for (const char* root : {"1", "2"}) {
    EXPECT_EQ(read_machine(path(root)).memory, 3'000'000U);
    EXPECT_EQ(read_machine(path(root)).cores, 1U);
  }
}

using Findings = AuditTest;

TEST_F(Findings, ACrashAtATinyCapacityIsOneAndHidesNoOther) {
  const Audited result = with_json(unruly("crash_tiny,lose_empty,dirty_clear,saves"));
  EXPECT_THAT(result.findings(),
              ElementsAre("lost-key:special-key", "crash:tiny-capacity", "rate:clear"));
}

TEST_F(Findings, TwoFaultsGiveTwo) {
  const auto findings = [this](const char* misdeeds) {
    return with_json(unruly(misdeeds)).findings();
  };
  EXPECT_THAT(findings("small,lose_empty"), ElementsAre("lost-key:special-key", "rate"));
  EXPECT_THAT(findings("threads,saves,load_crashes"),
              ElementsAre("lost-key:threads", "crash:damaged-bytes"));
}

TEST_F(Findings, AbsurdSettingsComeLast) {
  EXPECT_THAT(with_json(unruly("assert,small") + " --only settings.edge,rate.typical").findings(),
              ElementsAre("rate", "crash:extreme-rate"));
}

TEST_F(Findings, ACheckBlamesItsSubjectOnlyIfTheFaultGoesWithoutIt) {
  for (const char* check :
       {"threads.inserts", "save.fresh-process", "save.round-trip", "keys.edge"}) {
    const Audited result = with_json(unruly("lose_all,threads,saves") + " --only " + check);
    EXPECT_THAT(result.findings(), ElementsAre("lost-key")) << check;
  }
  EXPECT_THAT(with_json(unruly("small,saves") + " --only rate.after-load,near.bits").findings(),
              ElementsAre("rate"));
}

TEST_F(Findings, ACrashIsShrunk) {
  const Audited result = audit("zoo:reads-past-key --only keys.lengths");
  EXPECT_THAT(result.findings(), ElementsAre("crash:key-length"));
  EXPECT_LE(lines_of(result.text("case")).size(), 4U) << result.out;
}

TEST_F(Findings, ACaseShowsTheRefusalAndEveryKeyAsTheFilterGotIt) {
  const Audited evicts = audit("zoo:refusal-evicts --only keys.overfill");
  const std::string whole = evicts.json["findings"][0].contains("case_file")
                                ? read(evicts.text("case_file"))
                                : evicts.text("case");
  EXPECT_THAT(whole, HasSubstr("-> refused"));
  const std::string example =
      with_json(unruly("lose_all,integers") + " --only model.sequences").text("case");
  EXPECT_THAT(example, testing::MatchesRegex(
                           R"x(f1 = create\([^)]*\).insert\(f1, "[a-z]{8}"\).contains.* -> no)x"));
}

TEST_F(Findings, ALongCaseGoesToAFileWithAllItsKeys) {
  const Audited result = with_json(unruly("small") + " --only rate.typical --cases kept");
  EXPECT_LT(result.out.size(), 5000U);
  EXPECT_GT(lines_of(read(result.text("case_file"))).size(), 100'000U);
}

TEST_F(Findings, SpeakTheUsersLanguageAndKeepATracebacksLines) {
  write("server.py", python("    def insert(self, key): return False"));
  EXPECT_THAT(audit("'pipe:python3 server.py' --only keys.stored,clear.reuse,remove.others").out,
              Not(HasSubstr("wilt_")));
  write("server.py", python("    def insert(self, key): raise KeyError('planted')"));
  EXPECT_THAT(audit("'pipe:python3 server.py' --only keys.stored").out,
              HasSubstr("\n            KeyError: 'planted'\n"));
}

TEST_F(Findings, AnAcceptedOneIsNotSaidToHold) {
  const Audited result = with_json(
      unruly("lose_empty") + " --only keys.edge,keys.stored --accept 'lost-key:*' --junit r.xml");
  EXPECT_THAT(result.out, HasSubstr("PASS  Nothing new was found, beside 1 accepted finding."));
  EXPECT_THAT(read("r.xml"), HasSubstr("unruly_so\" name="));
}

// The documented command of each example, whole.
using LongExamples = AuditTest;

TEST_F(LongExamples, PythonPassesWithNothingLeftOutAndShowsProgress) {
  const Result result = run("cp " + shell_command({WILT_DOCS "/examples/python/bloom.py"}) +
                            " . && wilt audit 'pipe:python3 bloom.py' --threat none --run-seed 1");
  EXPECT_EQ(result.status, 0) << result.out;
  EXPECT_THAT(result.err,
              testing::ContainsRegex("\\[[0-9]+/[0-9]+\\] [0-9]+ s, about [0-9]+ (s|min) left"));
}

TEST_F(LongExamples, JavaPasses) {
  const Result result =
      run("cp " +
          shell_command({WILT_DOCS "/examples/java/Bloom.java", parts_folder() / "WiltPipe.java"}) +
          " . && javac *.java && wilt audit 'pipe:java Bloom' --threat none --run-seed 1");
  EXPECT_EQ(result.status, 0) << result.out << result.err;
}

TEST_F(LongExamples, ASlowFilterWithAShortHashFailsAtALowRate) {
  write("server.py", python(R"(    def insert(self, key): self.keys.add(self.short(key))
    def contains(self, key): return self.short(key) in self.keys
    def short(self, key): return __import__('hashlib').sha512(key).digest()[:4])"));
  EXPECT_THAT(audit("'pipe:python3 server.py' --only rate.low").findings(),
              ElementsAre("rate:very-low-rate"));
}

}  // namespace
}  // namespace wilt
