// What all commands share: numbers, key files and output files.
#include <algorithm>

#include <gmock/gmock.h>

#include "wilt/base/error.h"
#include "wilt/base/numbers.h"
#include "wilt/tests/shell.h"

namespace wilt {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

TEST(Numbers, ACountMayBeSpeltInManyWays) {
  for (const char* text : {"1000000", "1,000,000", "1_000_000", "1 000 000", "1'000'000", "1e6",
                           "1M", "1000k", "1,000K", "0.001G", "1000000.0"}) {
    EXPECT_EQ(parse_count(text, 0, UINT64_MAX), 1'000'000U) << text;
    EXPECT_EQ(parse_number(text, 0, 1e9), 1e6) << text;
  }
  EXPECT_EQ(parse_count("1.1k", 0, 5000), 1100U);
  EXPECT_EQ(parse_count("2^17", 0, UINT64_MAX), 131'072U);
  EXPECT_EQ(parse_count("18446744073709551615", 0, UINT64_MAX), UINT64_MAX);
}

TEST(Numbers, APercentageIsExactlyItsFraction) {
  EXPECT_EQ(parse_rate("1%"), 0.01);
  EXPECT_EQ(parse_rate("0.07%"), 0.0007);
  EXPECT_EQ(parse_rate("1.000%"), 0.01);
  EXPECT_EQ(parse_rate("2^-10"), 1.0 / 1024);
  EXPECT_EQ(parse_fraction("5%", 0, 1), 0.05);
}

TEST(Numbers, WhatIsAmbiguousOrWrongIsRefused) {
  for (const char* text :
       {"1.000", "262.144", "1.000.000", "1,5",  "1,00", "10,00,000", "1,000_000",
        "1m",    "100%",    "1.5",       "-1",   "",     "k",         "1kk",
        "1B",    "nan",     "inf",       "0x10", "2^-1", "2^99",      "18446744073709551616"}) {
    EXPECT_THROW(parse_count(text, 0, UINT64_MAX), Error) << text;
  }
  for (const char* text : {"1", "100%", "0%", "0,01", "0,001", "1,5%", "%", "nan", "1k"}) {
    EXPECT_THROW(parse_rate(text), Error) << text;
  }
  for (const char* text : {"1.500", "10m", "500%"}) {
    EXPECT_THROW(parse_number(text, 1, 1e8), Error) << text;
  }
  EXPECT_EQ(parse_number("9.593", 1, 1e8), 9.593);
  EXPECT_EQ(parse_number("9.500", 1, 256), 9.5);
}

TEST(Numbers, ACommaPartsAListUnlessItGroupsDigits) {
  const uint64_t most = 1'000'000'000;
  EXPECT_THAT(split_numbers("256,512", most), ElementsAre("256", "512"));
  EXPECT_THAT(split_numbers("100,200", 256), ElementsAre("100", "200"));
  EXPECT_THAT(split_numbers("10,100,1000", most), ElementsAre("10", "100", "1000"));
  EXPECT_THAT(split_numbers("1k,1_000_000", most), ElementsAre("1k", "1_000_000"));
  EXPECT_THAT(split_numbers("131,072", most), ElementsAre("131,072"));
  for (const char* text : {"262,144", "16,384", "1,000,10,000", "262,144,524,288"}) {
    EXPECT_THROW(split_numbers(text, most), Error) << text;
  }
}

constexpr char kQuickAudit[] = "wilt audit wilt --only keys.edge";
constexpr char kQuickAttack[] = "wilt attack forge classic --capacity 100 --budget 2";
constexpr char kQuickMeasure[] = "wilt measure --design blocked --bits-per-key 8 --precision 20%";

class Commands : public ShellTest {
 protected:
  std::string output_of(const std::string& command) {
    const Result result = run(command);
    EXPECT_EQ(result.status, 0) << command << '\n' << result.out << result.err;
    return result.out;
  }

  void expect_refusal(const std::string& command, const std::string& cause) {
    const Result result = run(command);
    EXPECT_EQ(result.status, 2) << command;
    EXPECT_THAT(result.err, HasSubstr(cause)) << command;
  }
};

TEST_F(Commands, AllReadNumbersAlike) {
  for (const std::string count : {"1k", "1,000", "1_000"}) {
    const std::string setting = " --rate 1% --capacity " + count;
    EXPECT_THAT(output_of("wilt size" + setting),
                HasSubstr("at 1%: 9.60 bits a key, 7 hashes; 1,000 keys"));
    EXPECT_THAT(output_of("wilt attack forge classic --budget 2" + setting),
                HasSubstr("1,000 keys at 1%"));
    EXPECT_THAT(output_of(kQuickMeasure + (" --json - --capacity " + count)),
                HasSubstr("\n  \"capacity\": 1000,"));
  }
  EXPECT_THAT(output_of("wilt audit wilt --only yours.setting --rate 2% --capacity 1k"),
              HasSubstr("a promise of 2%"));
  for (const std::string command : {"size", "measure", "audit wilt", "attack flood wilt"}) {
    expect_refusal("wilt " + command + " --capacity 1.000", "write 1000 or 1");
  }
  expect_refusal("wilt fuzz --time 10m", "minutes");
}

TEST_F(Commands, MeasureTellsAListFromANumber) {
  const std::string measure = kQuickMeasure;
  expect_refusal(measure + " --capacity 262,144", "write 262144");
  const std::string table = output_of(measure + " --capacity 1k --block-bits 256,512");
  EXPECT_THAT(table, HasSubstr(" 256 "));
  EXPECT_THAT(table, HasSubstr(" 512 "));
}

TEST_F(Commands, AttackTakesOneSize) {
  expect_refusal("wilt attack pollute blocked --rate 0.01 --bits-per-key 8", "give only one");
}

TEST_F(Commands, APluginMayHaveAVersion) {
  fs::copy_file(WILT_PLUGIN, path("f.so.1.2"));
  EXPECT_THAT(output_of("seq 9 | wilt audit ./f.so.1.2 --only yours.keys --keys -"),
              HasSubstr("9 of 9 keys"));
  expect_refusal("wilt audit ./f.so1", "unknown target");
}

TEST_F(Commands, KeysMayBeIntegers) {
  const std::string audit = "wilt audit zoo:sound-integers --only yours.keys --keys ";
  run("seq 1000 1999 >ids; (echo '#int'; cat ids) >headed; gzip -k ids");
  expect_refusal(audit + "ids", "make #int the first line");
  expect_refusal(audit + "ids.gz", "gzip");
  for (const std::string keys : {"headed", "int:ids", "u32be:- <ids", "text:ids"}) {
    EXPECT_THAT(output_of(audit + keys), HasSubstr("1,000 of 1,000 keys")) << keys;
  }
  expect_refusal("wilt attack frame wilt --keys int:- --victims -", "both be standard input");
}

TEST_F(Commands, NoOutputReplacesAnInput) {
  fs::copy_file(WILT_PLUGIN, path("v.so"));
  run("echo '{a key' >keys; echo x >'my server.py'; echo x >server.py; echo x >sequence-1\n"
      "ln -s v.so soft; ln v.so hard; ln -s . here; ln -s keys link; cksum * >.before");
  for (const char* command : {
           "wilt audit v.so --html v.so",
           "wilt audit --json=soft ./v.so",
           "wilt audit here/v.so --junit hard",
           "wilt attack flood v.so --keys-out soft",
           "wilt fuzz v.so --json hard",
           "wilt audit wilt --keys link --json keys",
           "wilt audit wilt --json link --keys text:keys --no-such-option",
           "wilt audit wilt --keys - --json keys <keys",
           "wilt attack frame wilt --victims keys --keys-out here/keys",
           "wilt fuzz --replay sequence-1 --json sequence-1",
           "wilt audit 'pipe:python3 \"my server.py\"' --html 'my server.py'",
           "wilt audit 'pipe:python3 -m server' --html server.py",
           "wilt audit wilt --json new --html here/new",
       }) {
    expect_refusal(command, "names the same file");
  }
  expect_refusal("wilt fuzz --json v.so", "a plugin's name");
  expect_refusal("mkdir -p d/own/findings; wilt fuzz --dir d --json d/own/findings/a",
                 "keeps its inputs");
  output_of(
      "grep -v 'command.sh\\|txt$' .before | while read -r sum size name; do\n"
      "  [ \"$(cksum <\"$name\")\" = \"$sum $size\" ] || exit 1\ndone");
}

TEST_F(Commands, NoEarlierReportOutlastsAFailedRun) {
  const std::string reports = " --json r.json --junit=r.xml --html link ";
  output_of(std::string("mkdir kept; ln -s r.html link; ") + kQuickAudit + reports +
            "&& cp r.* kept");
  for (const std::string& command : {
           "wilt audit absent.so" + reports,
           "wilt audit wilt --rate 7" + reports,
           "wilt audit" + reports,
           "wilt audit wilt --no-such-option" + reports,
           "wilt audit wilt --keys" + reports,
           "wilt audit wilt --keys absent" + reports + "--jobs",
           "wilt adit wilt" + reports,
           "wilt audit 'pipe:touch started; sleep 60'" + reports +
               "& until [ -e started ]; do sleep 0.02; done; kill -9 $!; wait $!",
       }) {
    EXPECT_NE(run("cp kept/* .; " + command).status, 0) << command;
    EXPECT_EQ(run("cat r.*").out, "") << command;
  }
  output_of(kQuickAudit + reports + "&& wilt audit --help" + reports);
  EXPECT_TRUE(fs::is_symlink(path("link")));
  EXPECT_THAT(read("r.html"), HasSubstr("keys.edge"));
}

TEST_F(Commands, AFailedRunKeepsWhatIsNoReport) {
  write("chosen", "#hex\n00\n");
  expect_refusal("wilt attack flood absent.so --keys-out chosen", "absent.so");
  EXPECT_EQ(read("chosen"), "#hex\n00\n");
}

TEST_F(Commands, AFullOrClosedStreamIsAnError) {
  const std::string measure = kQuickMeasure + std::string(" --capacity 1k");
  for (const std::string command :
       {"wilt targets", "wilt checks --json -", "wilt size", "wilt --help", "wilt demo",
        kQuickAudit, kQuickAttack, measure.c_str()}) {
    expect_refusal(command + " >/dev/full", "cannot write");
    expect_refusal(command + " >&-", "cannot write");
    expect_refusal("exec 3> >(true); wait $!; " + command + " >&3", "cannot write");
  }
  expect_refusal("wilt size --json /dev/full", "cannot write /dev/full");
  EXPECT_EQ(run("wilt size --rate 7 2>/dev/full").status, 2);
  EXPECT_EQ(run("wilt size --rate 7 2>&-").status, 2);
  EXPECT_EQ(run("ulimit -f 1; wilt size --json r.json >/dev/null").status, 2);
  EXPECT_THAT(run("ls").out, Not(HasSubstr("r.json")));
}

}  // namespace
}  // namespace wilt
