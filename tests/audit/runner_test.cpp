// The runner, its options and its reports, as a user meets them.
#include <algorithm>
#include <map>

#include "wilt/audit/checks.h"
#include "wilt/reports/pictures.h"
#include "wilt/tests/audit/auditing.h"

namespace wilt {
namespace {

using testing::HasSubstr;
using testing::Not;
using Runner = AuditTest;

using Misdeed = std::pair<const char*, const char*>;  // and what the summary says of it
class Misbehaving : public AuditTest, public testing::WithParamInterface<Misdeed> {};

INSTANTIATE_TEST_SUITE_P(Runner, Misbehaving,
                         testing::Values(Misdeed("crash", "crashed (Aborted) in insert()"),
                                         Misdeed("exit", "exited with status 0 in insert()"),
                                         Misdeed("print", "MiB of output"),
                                         Misdeed("eat", "MiB of memory"),
                                         Misdeed("hang", "made no progress")),
                         [](const auto& info) { return info.param.first; });

TEST_P(Misbehaving, IsOneFinding) {
  const auto [misdeed, summary] = GetParam();
  const Audited result = with_json(unruly(misdeed) + " --only keys.stored,rate.typical");
  EXPECT_EQ(result.status, 1);
  EXPECT_EQ(result.findings().size(), 1) << result.out;
  for (const char* id : {"keys.stored", "rate.typical"}) {
    EXPECT_THAT(result.check(id)["summary"].get<std::string>(), HasSubstr(summary));
  }
}

TEST_F(Runner, TheReportIsCompleteAfterCrashes) {
  EXPECT_EQ(with_json(unruly("crash")).json["checks"].size(), select_checks({Threat::none}).size());
}

TEST_F(Runner, AnAbortIsNoFindingWhenWiltHeldBackTheMemory) {
  EXPECT_EQ(
      with_json(unruly("need_much") + " --only settings.edge").check("settings.edge")["status"],
      "pass");
  EXPECT_EQ(run(unruly("assert") + " --only settings.edge").status, 1);
}

TEST_F(Runner, TheReadmesPluginBuildsAloneAndPasses) {
  EXPECT_EQ(run("cc -O2 -shared -fPIC " + shell_command({WILT_DOCS "/examples/c/bloom.c"}) +
                " -lm -o bloom.so && wilt audit bloom.so --threat none --run-seed 1")
                .status,
            0);
}

TEST_F(Runner, NoProcessOutlivesAnInterruptOrAKill) {
  for (const std::string signal : {"INT", "KILL"}) {
    const Result result =
        run("set -m; : >ids\n" + unruly("hang") + " --only keys.stored --json r.json &\n" +
            "until [ $(wc -l <ids) = 2 ]; do sleep 0.05; done; kill -" + signal + R"( $!
        alive() { for id in $(cat ids); do grep -qs 'State:.[^Z]' /proc/$id/status && return; done; false; }
        for i in {1..200}; do alive && sleep 0.05; done
        ! alive && ! ls r.json*)");
    EXPECT_EQ(result.status, 0) << signal;
  }
}

TEST_F(Runner, BadInputExits2WithOneLineThatNamesTheCause) {
  write("bad.txt", "#hex\n00\nxyz\n");
  write("words.txt", "ada\n");
  write("text.so", "not a library");
  const std::pair<std::string, const char*> cases[] = {
      {"wilt audit nonesuch", "`wilt targets` lists them"},
      {"wilt audit blocked:md5", "choose one of siphash"},
      {"wilt audit absent.so", "no file absent.so"},
      {"wilt audit text.so", "-shared -fPIC"},
      {unruly("no_contains"), "lacks the required function wilt_contains"},
      {unruly("crash_on_load"), "while it was being loaded"},
      {"wilt audit wilt --capacity 10 --rate 0", "--rate 0: a rate is a fraction"},
      {"wilt audit wilt --capacity 10 --rate 1.5", "--rate 1.5: a rate is a fraction"},
      {"wilt audit wilt --capacity -5 --rate 0.1", "give a whole number"},
      {"wilt audit wilt --rate 0.1", "give both"},
      {"wilt attack flood blocked --seed 12", "32 hex digits"},
      {"wilt audit wilt --threat some", "choose none"},
      {"wilt audit wilt --accept lost-key:typo", "names no check and no finding"},
      {"wilt audit wilt --shard 3/2", "from 1 to 2"},
      {"wilt audit wilt --only rate.huge", "add --deep"},
      {"wilt audit wilt --only nothing", "selects no check"},
      {"wilt audit wilt --accept nothing", "names no check and no finding"},
      {"wilt audit wilt --json no/such/r.json", "cannot write"},
      {"wilt audit wilt --keys absent.txt", "cannot read"},
      {"wilt audit wilt --keys bad.txt", "bad.txt, line 3"},
      {"wilt audit zoo:sound-integers --keys words.txt", "only keys of 4 bytes"},
      {"wilt audit wilt --keys words.txt --json ./words.txt", "--keys names the same file"},
      {"wilt attack forge wilt --keys-out x --json x", "names the same file"},
      {"UNRULY=exit wilt attack forge " + plugin("unruly.so"), "the target exited with status 0"},
      {"wilt adit wilt", "no command 'adit'"},
      {"wilt audit", "TARGET is required"},
      {"wilt audit $'a\\nb'", "unknown target 'a\\nb'"},
  };
  for (const auto& [command, cause] : cases) {
    const Result result = run(command);
    EXPECT_EQ(result.status, 2) << command;
    EXPECT_THAT(result.err, HasSubstr(cause)) << command;
    EXPECT_EQ(std::count(result.err.begin(), result.err.end(), '\n'), 1) << result.err;
  }
}

TEST_F(Runner, ShardsTogetherEqualOneRun) {
  const auto gather = [this](std::multimap<std::string, std::string>& summaries,
                             const std::string& options) {
    const Audited result =
        audit("zoo:zeros-dropped --only 'keys.e*,near.p*,rate.after-*' " + options);
    for (const auto& check : result.json["checks"])
      summaries.emplace(check["id"], check["summary"]);
  };
  std::multimap<std::string, std::string> whole, parts;
  gather(whole, "--jobs 1");
  for (const char* shard : {"1/3", "2/3", "3/3"}) gather(parts, std::string("--shard ") + shard);
  EXPECT_EQ(parts, whole);
  EXPECT_GT(whole.size(), 3);
}

TEST_F(Runner, AnAcceptedFindingStaysVisibleUntilItIsGone) {
  const Audited known =
      audit("zoo:empty-skipped --only keys.edge --accept keys.edge --junit r.xml");
  EXPECT_EQ(known.status, 0);
  EXPECT_EQ(known.json["verdict"], "pass");
  EXPECT_EQ(known.check("keys.edge")["status"], "fail");
  EXPECT_THAT(read("r.xml"), HasSubstr("failures=\"0\""));
  EXPECT_EQ(audit("zoo:empty-skipped --only keys.edge --accept keys.many").status, 1);
  EXPECT_THAT(audit("zoo:sound --only keys.edge --accept keys.edge").out,
              HasSubstr("keys.edge no longer occurs"));
}

TEST_F(Runner, AnAcceptedFindingIsNotCalledGoneByARunThatCouldNotShowIt) {
  const Audited result =
      audit("zoo:sound --threat none --accept 'weak-secret*,lost-key:merge,*:your-keys'");
  EXPECT_THAT(result.out, HasSubstr("lost-key:merge no longer occurs"));
  EXPECT_THAT(result.out, testing::Not(HasSubstr("weak-secret* no longer occurs")));
  EXPECT_THAT(result.out, testing::Not(HasSubstr("your-keys no longer occurs")));
}

TEST_F(Runner, ReadsKeysFromStandardInput) {
  EXPECT_THAT(run("printf 'a\\r\\nb\\r\\na' | wilt audit wilt --only yours.keys --keys -").out,
              HasSubstr("2 of 2 keys"));
}

TEST_F(Runner, UsesColourOnlyOnATerminal) {
  const std::string command = "wilt audit wilt --only keys.stored";
  const std::string on_terminal =
      "python3 -c 'import pty, sys; pty.spawn(sys.argv[1:])' " + command;
  EXPECT_THAT(run("NO_COLOR= " + on_terminal).out, HasSubstr("\x1b[32m"));
  EXPECT_THAT(run("NO_COLOR=1 " + on_terminal).out, Not(HasSubstr("\x1b[32m")));
  EXPECT_THAT(run(command + " 2>&1").out, Not(HasSubstr("\x1b")));
}

TEST_F(Runner, APluginsWordsStayTextInEveryReport) {
  const Audited result =
      with_json(unruly("crash") + " --only keys.stored --junit r.xml --html r.html");
  EXPECT_THAT(result.check("keys.stored")["case"].get<std::string>(), HasSubstr("<script>"));
  EXPECT_THAT(result.out, HasSubstr("\\x1b[2J\\xff"));
  EXPECT_THAT(read("r.html"), Not(HasSubstr("<script>")));
  EXPECT_THAT(run("python3 -c 'import xml.etree.ElementTree as x; "
                  "print(x.parse(\"r.xml\").find(\".//failure\").text)'")
                  .out,
              HasSubstr("<script>alert(1)</script>]]>"));
}

TEST_F(Runner, ABrowserShowsTheVerdictFirstAndThenThePictures) {
  if (run("command -v chromium").status != 0) GTEST_SKIP() << "chromium is not installed";
  audit("blocked:xxh3 --only 'load.blocks,attack.pollute' --html r.html");
  const std::string page = run(R"(chromium --headless --disable-gpu --disable-quic --no-first-run \
      --disable-background-networking --disable-component-update --disable-sync --user-data-dir=profile \
      $([ $EUID = 0 ] && echo --no-sandbox) --dump-dom "file://$PWD/r.html")")
                               .out;
  EXPECT_LT(page.find("class=\"verdict\""), page.find("<svg"));
  for (const char* title :
       {"Bits set in each block", "Block load on ordinary keys", "Damage against budget"}) {
    EXPECT_THAT(page, HasSubstr(std::string("<title>") + title));
  }
  EXPECT_THAT(page, Not(testing::ContainsRegex("(src|href)=")));
}

TEST(Page, StaysSmallForAMillionBlocksAndShowsOneFlood) {
  Figures figures{512, std::vector<uint32_t>(1'000'000, 250),
                  std::vector<uint32_t>(1'000'000, 250)};
  const size_t calm = heat_maps(figures).find("<path fill='#d7301f'");
  figures.chosen_fills[654'321] = 512;
  const std::string page = heat_maps(figures);
  EXPECT_LT(page.size(), 100'000);
  EXPECT_EQ(calm, std::string::npos);
  EXPECT_NE(page.find("<path fill='#d7301f'"), std::string::npos);
}

}  // namespace
}  // namespace wilt
