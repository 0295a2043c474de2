// The decoder, in any build; and campaigns, where there is a fuzzer to run them.
#include <set>

#include <gtest/gtest.h>

#include "wilt/fuzz/campaign/folder.h"
#include "wilt/fuzz/campaign/job.h"
#include "wilt/fuzz/campaign/log.h"
#include "wilt/fuzz/decode.h"
#include "wilt/fuzz/markers.h"
#include "wilt/fuzz/own/list.h"
#include "wilt/targets/catalog.h"
#include "wilt/targets/zoo/zoo.h"
#include "wilt/tests/shell.h"

namespace wilt {
namespace {

namespace fs = std::filesystem;

bool has(const std::string& text, std::string_view part) { return text.find(part) != Key::npos; }

TEST(Decoder, ReachesTheEdgesInBoundedWork) {
  Random random(1);
  int empty = 0, near_one = 0, near_zero = 0, overfilled = 0, repeated = 0, large = 0;
  for (int i = 0; i < 2000; ++i) {
    const Script script = decode_script(Input(random.bytes(200)));
    empty += script.setting.capacity == 0;
    near_one += script.setting.rate > 0.999;
    near_zero += script.setting.rate < 1e-50;
    uint64_t keys = 0;
    for (const Step& step : script.steps) {
      keys += step.count * step.times;
      overfilled += step.op == Step::insert && step.count > 2 * script.setting.capacity;
      repeated += step.times > 256;
      large += step.op == Step::insert_batch && step.count > 4096;
    }
    ASSERT_LE(keys, 12'000);
  }
  for (const int reached : {empty, near_one, near_zero, overfilled, repeated, large}) {
    EXPECT_GT(reached, 0);
  }
}

// The digest is that of the decoder that saved them, which knew no count and no rebuild.
TEST(Decoder, SavedInputsKeepTheirSteps) {
  Random random(1);
  uint64_t digest = 0;
  const auto add = [&](uint64_t number) { digest = scramble(digest + number); };
  for (int i = 0; i < 2000; ++i) {
    const Script script = decode_script(Input(random.bytes(i % 200)));
    add(script.setting.capacity);
    add(script.seed);
    for (const Step& step : script.steps) {
      for (const uint64_t number :
           {static_cast<uint64_t>(step.op), step.count, step.choice, step.times})
        add(number);
      for (const std::string& key : step.keys) add(Random(0, key).next());
    }
  }
  EXPECT_EQ(digest, 0xdcc3071c63b43ee1U);
}

TEST(Mutator, GetsBehindTheChecksum) {
  const Fuzzer fuzzer = format_fuzzer();
  const auto target = open_target("wilt");
  const std::string saved = target->create({100, 0.01}, Seed::known({}))->saved();
  Random random(1);
  int loaded = 0;
  for (int i = 0; i < 100; ++i) {
    std::string bytes = saved;
    fuzzer.mutate(bytes, random, [](std::string& text, size_t) { text[text.size() / 2] ^= 1; });
    loaded +=
        bytes.size() == saved.size() && bytes != saved && target->load(bytes, Seed::known({}));
  }
  EXPECT_GT(loaded, 70);
}

TEST(Log, TellsBugsApartByTheirPlaceOrSymptom) {
  const auto crash = [](const std::string& kind, const std::string& frame) {
    return *failure_in("==1==ERROR: AddressSanitizer: " + kind + " on address 0x1\n" +
                       "    #0 0x1 in __asan_memcpy (/a/fuzzer+0x5) (BuildId: 9c)\n    #1 0x2 " +
                       frame + "\nSUMMARY: AddressSanitizer: " + kind + " (/a/fuzzer+0x5)\n");
  };
  EXPECT_EQ(crash("SEGV", "in f(int) /my src/a.c:3:9").summary, "SEGV at a.c:3");
  EXPECT_EQ(crash("FPE", "in f (/lib/a.so+0x1f) (BuildId: 9c)").summary, "FPE at a.so+0x1f");
  EXPECT_FALSE(crash("SEGV", "in f a.c:3").is_like(crash("SEGV", "in f a.c:4")));
  const auto breach = [](Symptom symptom, const char* sentence) {
    return *failure_in(fmt::format("{}{}{}{}\n", kSymptomStart, static_cast<int>(symptom),
                                   kFindingStart, sentence));
  };
  EXPECT_EQ(breach(Symptom::refusal, "no").symptom, Symptom::refusal);
  EXPECT_TRUE(breach(Symptom::lost_key, "one way").is_like(breach(Symptom::lost_key, "another")));
  EXPECT_FALSE(breach(Symptom::lost_key, "same").is_like(breach(Symptom::refusal, "same")));
  EXPECT_FALSE(failure_in("Done 5 runs in 1 second(s)\n"));
}

using WithoutFuzzers = ShellTest;

TEST_F(WithoutFuzzers, SaysHowToGetThem) {
  const Result result = run("mkdir bin; cp \"$(command -v wilt)\" bin; bin/wilt fuzz");
  EXPECT_EQ(result.status, 2);
  EXPECT_TRUE(has(result.err, "apt install clang")) << result.err;
}

// A capacity of 1 at a rate of 0.01, and an insert of the empty key.
const std::string kEmptyKeyInput("\1\0\0\x09", 4);

class Fuzzing : public ShellTest {
 protected:
  void SetUp() override {
    if (!fs::exists(fuzzer_program())) GTEST_SKIP() << "this build has no fuzzers";
  }

  // A fixed number of runs, so that a busy machine changes nothing.
  Result search(const std::string& target, const std::string& fuzzer, int runs,
                const std::string& known_stacks = "") {
    return run(
        shell_command({"env", "ASAN_OPTIONS=detect_leaks=0:symbolize=0:max_allocation_size_mb=512",
                       "UBSAN_OPTIONS=halt_on_error=1", "WILT_TARGET=" + target,
                       "WILT_FUZZER=" + fuzzer, "WILT_KNOWN_STACKS=" + known_stacks,
                       fuzzer_program(), "-seed=1", "-reload=0", "-runs=" + std::to_string(runs)}));
  }

  void build_plugin(const std::string& flags, const std::string& name = "my.so") {
    fs::create_directories(fs::path(path(name)).parent_path());
    const Result built = run(
        shell_command({WILT_C_COMPILER, WILT_PLUGIN_SOURCE, "-shared", "-fPIC", "-g", "-o", name}) +
        ' ' + flags);
    ASSERT_EQ(built.status, 0) << built.err;
  }

  // Stops the campaign at its first finding, as a user would.
  static std::string until_found(const std::string& arguments) {
    return "wilt fuzz --time 200 --jobs 1 --run-seed 1 --json r.json " + arguments +
           " & until compgen -G '*/*/findings/*.txt' >/dev/null || ! kill -0 $!; do sleep 0.1; "
           "done\n"
           "kill $!; wait $!";
  }
};

TEST_F(Fuzzing, OwnCodeSurvivesASeededRun) {
  for (const NamedFuzzer& own : own_fuzzers()) {
    const Result result = search("", own.name, 500);
    EXPECT_EQ(result.status, 0) << own.name << result.err;
  }
}

TEST_F(Fuzzing, FindsThePlantedBugsThatCrashOrLoseKeys) {
  for (const Specimen& bug : zoo()) {
    if (bug.reach != Specimen::fuzzer || bug.name == "zero-capacity-hangs") continue;  // 10 s
    const std::string fuzzer = bug.check == "save.damaged" ? "load" : "sequence";
    EXPECT_TRUE(failure_in(search("zoo:" + bug.name, fuzzer, 200'000).err)) << bug.name;
  }
}

TEST_F(Fuzzing, SoundFiltersGiveNoFinding) {
  for (const Specimen& sound : zoo()) {
    if (sound.check.empty()) {
      EXPECT_EQ(search("zoo:" + sound.name, "sequence", 500).status, 0) << sound.name;
    }
  }
  EXPECT_EQ(search("zoo:sound", "load", 5000).status, 0);
}

TEST_F(Fuzzing, APlainPluginThatLeaksAndIsHugeAtLowRatesIsSound) {
  build_plugin("-O1");
  const Result result = run("wilt fuzz my.so --time 2 --jobs 1 --json -");
  EXPECT_EQ(result.status, 0) << result.out;
  EXPECT_TRUE(has(result.out, "\"findings\": []") && !has(result.out, "\"executions\": 0"));
  EXPECT_TRUE(has(result.err, "without coverage guidance")) << result.err;
}

TEST_F(Fuzzing, AGuidedFindingReplaysResumesAndRetiresOnceFixed) {
  const std::string instrumented = "-fsanitize=address,undefined,fuzzer-no-link";
  build_plugin(instrumented + " -DNEEDLE");
  Result result = run(until_found("my.so --dir \"it's here\""));
  ASSERT_EQ(result.status, 1) << result.out << result.err;
  EXPECT_TRUE(has(result.out, "heap-buffer-overflow at plugin.c:")) << result.out;
  EXPECT_FALSE(has(result.err, "without"));
  const std::string replay(text_after(result.out, "replay: "));
  EXPECT_EQ(run(replay).status, 1);

  const std::string again = "wilt fuzz my.so --time 1 --jobs 1 --dir \"it's here\"";
  EXPECT_TRUE(has(run(again).out, "\n1 finding "));
  build_plugin(instrumented);
  EXPECT_EQ(run(replay).status, 0);
  EXPECT_EQ(run(again).status, 0);
  EXPECT_EQ(run("ls it*/my.so/corpus/sequence/sequence-*").status, 0);
}

TEST_F(Fuzzing, ExaminesAndMinimisesWhatAKilledCampaignLeft) {
  run("mkdir -p d/zoo-empty-skipped/crashes");
  write("d/zoo-empty-skipped/crashes/sequence-1", kEmptyKeyInput + std::string(60, 0));
  const Result result = run("wilt fuzz zoo:empty-skipped --time 1 --jobs 1 --dir d");
  EXPECT_TRUE(has(result.out, "FAIL lost the key \"\"") && has(result.out, "\n1 finding "))
      << result.out;
  EXPECT_LT(read("d/zoo-empty-skipped/findings/sequence-1").size(), 64);
}

TEST_F(Fuzzing, TwoPluginsOfOneNameKeepTheirOwnFindings) {
  build_plugin("-DLOSES_EMPTY_KEY", "a/f.so");
  build_plugin("", "b/f.so");
  // As 0.1.0 left it, with no word of whose it is.
  run("mkdir -p d/f.so/findings d/f.so/corpus/sequence; echo >d/f.so/corpus/sequence/old");
  write("d/f.so/findings/sequence-1", kEmptyKeyInput);
  const auto folder_of = [&](const char* plugin) {
    return take_folder(path("d"), {path(plugin)}).path.filename();
  };
  EXPECT_EQ(folder_of("b/f.so"), "f.so-2");
  EXPECT_TRUE(fs::exists(path("d/f.so-2/corpus/sequence/old")));
  EXPECT_EQ(folder_of("a/f.so"), "f.so");
  EXPECT_EQ(folder_of("b/../b/f.so"), "f.so-2");

  EXPECT_EQ(run("wilt fuzz b/f.so --time 1 --jobs 1 --dir d").status, 0);
  EXPECT_EQ(read("d/f.so/findings/sequence-1"), kEmptyKeyInput);
  EXPECT_EQ(run("wilt fuzz a/f.so --replay d/f.so/findings/sequence-1").status, 1);
}

TEST_F(Fuzzing, OtherOptionsHaveTheirOwnFolder) {
  const std::filesystem::path plain = take_folder(path("d"), {"rocksdb"}).path;
  const std::filesystem::path larger = take_folder(path("d"), {"rocksdb", {"bits=16"}}).path;
  EXPECT_NE(plain, larger);
  EXPECT_EQ(take_folder(path("d"), {"rocksdb", {"bits=16"}}).path, larger);
}

TEST_F(Fuzzing, ASecondCampaignInOneFolderIsRefused) {
  const TargetFolder first = take_folder(path("d"), {"zoo:sound"});
  const Result second = run("wilt fuzz zoo:sound --dir d");
  EXPECT_EQ(second.status, 2);
  EXPECT_TRUE(has(second.err, "another campaign")) << second.err;
}

TEST_F(Fuzzing, AReplayWithoutItsTargetIsNoPass) {
  run("mkdir -p d/my.so/findings d/own/findings");
  for (const char* input : {"d/my.so/findings/sequence-1", "sequence-1", "load-1"}) {
    write(input, kEmptyKeyInput);
    const Result result = run(std::string("wilt fuzz --replay ") + input);
    EXPECT_EQ(result.status, 2) << input;
    EXPECT_TRUE(has(result.err, "any target: name it")) << result.err;
  }
  write("d/own/findings/sequence-1", kEmptyKeyInput);
  const Result own = run("wilt fuzz --replay d/own/findings/sequence-1 --json -");
  EXPECT_EQ(own.status, 0) << own.err;
  EXPECT_TRUE(has(own.out, "\"findings\": []")) << own.out;
}

TEST_F(Fuzzing, GoesOnPastTheKnownCrashesOfALoader) {
  constexpr int kRuns = 100, kMostRestarts = 20;
  build_plugin("-fsanitize=address,undefined,fuzzer-no-link -DTRUSTS_SIZE");
  std::set<std::string> stacks;
  Result result = search("./my.so", "load", kRuns);
  EXPECT_NE(result.status, 0);
  for (int restart = 0; result.status != 0 && restart < kMostRestarts; ++restart) {
    stacks.emplace(text_after(result.err, kStackStart));
    result = search("./my.so", "load", kRuns, fmt::to_string(fmt::join(stacks, " ")));
  }
  EXPECT_GT(stacks.size(), 1U) << "the first crash hid the others";
  EXPECT_EQ(result.status, 0) << result.err;
}

TEST_F(Fuzzing, BadRequestsGetOneLine) {
  for (const char* arguments : {"nothing", "absent.so", "pipe:true", "--dir /dev/null", "--time 0",
                                "--replay absent", "''"}) {
    const Result result = run(std::string("wilt fuzz ") + arguments);
    EXPECT_EQ(result.status, 2) << arguments;
    EXPECT_EQ(std::count(result.err.begin(), result.err.end(), '\n'), 1) << result.err;
  }
}

}  // namespace
}  // namespace wilt
