// The protocol against both shipped servers, and against programs that break it.
#include <csignal>
#include <cstdlib>
#include <utility>

#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include "wilt/base/error.h"
#include "wilt/base/text.h"
#include "wilt/checking/keys/key_stream.h"
#include "wilt/targets/pipe/pipe_target.h"

namespace wilt {
namespace {

using Answers = std::vector<uint8_t>;
using namespace std::string_literals;

const Seed kSeed = draw_seed(Random(1));
const std::string kPython = shell_command({"python3", "-B", SERVERS "/exact_set.py"});

template <class Fault, class Action>
std::string message_of(Action action) try {
  action();
  return "nothing was thrown";
} catch (const Fault& fault) {
  return fault.what();
}

#define EXPECT_SAYS(message, part) EXPECT_PRED_FORMAT2(testing::IsSubstring, part, message)

class Server : public testing::TestWithParam<std::string> {
 protected:
  std::unique_ptr<Target> target_ = open_pipe(GetParam());
  std::unique_ptr<Instance> filter_ = target_->create({10, 0.5}, kSeed);
};

INSTANTIATE_TEST_SUITE_P(Python, Server, testing::Values(kPython));
#ifdef JAR
INSTANTIATE_TEST_SUITE_P(Java, Server, testing::Values(shell_command({"java", "-jar", JAR})));
#endif

TEST_P(Server, CarriesEveryOperation) {
  const Traits& has = target_->traits();
  EXPECT_EQ(has.promises, WILT_GROWS);
  EXPECT_TRUE(has.built_once() && has.has(Operation::remove) && has.has(Operation::clear) &&
              has.has(Operation::save) && has.has(Operation::load) && has.has(Operation::merge) &&
              has.has(Operation::locate) && has.has(Operation::craft));
  EXPECT_EQ(target_->create({0, 0.5}, kSeed), nullptr);
  EXPECT_EQ(filter_->own_rate(), 0.25);
  EXPECT_FALSE(filter_->seal());
  EXPECT_EQ(filter_->insert(KeyList{"a", "", "bc", "refuse", "d"}), 3U);
  EXPECT_TRUE(filter_->seal());
  EXPECT_EQ(filter_->answers(KeyList{"", "b", "bc", "d"}), (Answers{1, 0, 1, 0}));
  EXPECT_TRUE(filter_->remove(""));
  EXPECT_EQ(filter_->saved(), "a,bc");
  EXPECT_EQ(target_->load("", kSeed), nullptr);
  EXPECT_TRUE(filter_->merge(*target_->load("x,y", kSeed)));
  EXPECT_EQ(filter_->save(nullptr, 0), 8U);
  filter_->clear();
  EXPECT_EQ(filter_->saved(), "");
  EXPECT_TRUE(has.has(Operation::count) && has.has(Operation::rebuild));
  filter_->rebuild();
  EXPECT_EQ(filter_->count(), 1.5);

  Positions positions;
  filter_->locate(KeyList{"\1\2", "", "\3"}, positions);
  EXPECT_EQ(positions.bits, (std::vector<uint64_t>{1UL << 32, 2UL << 32, 3UL << 32}));
  EXPECT_EQ(positions.offsets, (std::vector<size_t>{0, 2, 2, 3}));
  EXPECT_EQ(filter_->craft("like", 5, 7), "like 5 7");
  EXPECT_EQ(filter_->craft("", 5, 7), std::nullopt);
}

TEST_P(Server, SplitsLargeBatches) {
  Random random(2);
  KeyList keys = KeyStream(8, random).take(40'000);
  keys.append(KeyStream(3'000'000, random).next(2));
  const size_t stored = keys.size();
  keys.append(KeyList{"refuse", "absent"});
  EXPECT_EQ(filter_->insert(keys), stored);
  Answers expected(stored, 1);
  expected.resize(keys.size());
  EXPECT_EQ(filter_->answers(keys), expected);
}

TEST_P(Server, MayPrintAndShowsWhyItFailedAndStartsAgain) {
  EXPECT_FALSE(filter_->contains_one("print"));
  const std::string message = message_of<Violation>([&] { filter_->contains_one("raise"); });
  EXPECT_SAYS(message, "at contains, the server exited with status 1");
  EXPECT_SAYS(message, "the planted failure");
  EXPECT_LT(message.size(), 1000U);
  EXPECT_TRUE(target_->create({10, 0.5}, kSeed)->insert_one("a"));
}

TEST_P(Server, TakesOptionsAndKeepsThemWhenItStartsAgain) {
  EXPECT_FALSE(target_->configure("colour", "red"));
  EXPECT_FALSE(target_->configure("reads", "many"));
  EXPECT_TRUE(target_->configure("reads", "7"));
  EXPECT_TRUE(target_->configure("key_size", "5"));
  EXPECT_EQ(target_->traits().key_size, 5U);
  EXPECT_THROW(filter_->contains_one("raise"), Violation);
  const auto filter = target_->create({10, 0.5}, kSeed);
  EXPECT_EQ(target_->traits().key_size, 5U);
  filter->insert(KeyList{"first", "other"});
  EXPECT_EQ(filter->storage_reads(KeyList{"first", "never", "other"}), 14U);
}

TEST(Pipe, NamesTheSignalThatKilledTheServer) {
  const auto target = open_pipe(kPython);
  const auto filter = target->create({10, 0.5}, kSeed);
  EXPECT_SAYS(message_of<Violation>([&] { filter->contains_one("crash"); }), "Segmentation fault");
}

TEST(Pipe, GivesUpOnAServerThatStalls) {
  setenv("WILT_PIPE_TIMEOUT", "0.2", 1);
  const std::string message = message_of<Error>([] { open_pipe("echo dozing >&2; sleep 1000"); });
  unsetenv("WILT_PIPE_TIMEOUT");
  EXPECT_SAYS(message, "stalled for 0.2 s");
  EXPECT_SAYS(message, "its standard error:\ndozing");
}

TEST(Pipe, RefusesAProgramThatIsNoServer) {
  const auto refusal = [](const char* command) {
    return message_of<Error>([&] { open_pipe(command); });
  };
  EXPECT_SAYS(refusal("no-such-program"), "not found");
  EXPECT_SAYS(refusal("true"), "exited with status 0");
  EXPECT_SAYS(refusal("echo hello"), "printed \"hello\\n\"");
  EXPECT_SAYS(refusal("yes"), "printed \"y\\ny");
  EXPECT_SAYS(refusal(R"(printf '\377\377\377\377\377')"), "announced 4,294,967,295 bytes");
  EXPECT_SAYS(refusal(R"(printf '\377\005\0\0\0wilt2')"), "sent \"wilt2\"");
}

// Greets, creates one filter, and then says `rest`.
std::unique_ptr<Target> scripted(const std::string& rest) {
  struct Script : Channel {
    void exchange(std::string&, std::string& input, uint64_t) override {
      require(!bytes.empty(), "fell silent");
      input += std::exchange(bytes, "");
    }
    std::string bytes;
  };
  return pipe_target([rest] {
    auto script = std::make_unique<Script>();
    script->bytes = "\xff\x0f\0\0\0wilt1\0\0\0\0\0\0\0\0sw\xff\1\0\0\0\1"s + rest;
    return script;
  });
}

TEST(Pipe, TrustsNoNumberInAReply) {
  const auto fault = [](const std::string& rest, auto use) {
    return message_of<Violation>([&] { use(*scripted(rest)->create({1, 0.5}, kSeed)); });
  };
  const auto locate = [](Instance& filter) {
    Positions positions;
    filter.locate(KeyList{"a"}, positions);
  };
  EXPECT_SAYS(fault("\xff\4\0\0\0\2\0\0\0"s, [](Instance& it) { it.insert_one("a"); }), "2 of 1");
  EXPECT_SAYS(fault("\xff\2\0\0\0\1\1"s, [](Instance& it) { it.contains_one("a"); }), "not 1");
  EXPECT_SAYS(fault("\xff\xff\xff\xff\xff", [](Instance& it) { it.saved(); }), "fell silent");
  EXPECT_SAYS(fault("\xff\4\0\0\0\xff\xff\xff\xff"s, locate), "left out");
  EXPECT_SAYS(fault("\xff\5\0\0\0\0\0\0\0\0"s, locate), "more positions");
}

// The server's processes ignore signals, and one has left the group. Each holds a FIFO open, so
// the end of that file shows that all are gone.
TEST(Pipe, NoProcessOutlivesWilt) {
  for (const int signal : {SIGINT, SIGKILL}) {
    int fifo[2];
    ASSERT_EQ(pipe(fifo), 0);
    const pid_t wilt = fork();
    if (wilt == 0) {
      setpgid(0, 0);
      std::signal(SIGINT, SIG_DFL);
      open_pipe(
          fmt::format("trap '' INT TERM; exec 9>/proc/{}/fd/{}; setsid sleep 1000 & "
                      "echo >&9; sleep 1000; true",
                      getpid(), fifo[1]));
      _exit(0);
    }
    close(fifo[1]);
    char byte = 0;
    ASSERT_EQ(read(fifo[0], &byte, 1), 1);
    kill(signal == SIGINT ? -wilt : wilt, signal);  // Ctrl-C reaches the whole group
    alarm(20);
    EXPECT_EQ(read(fifo[0], &byte, 1), 0);
    alarm(0);
    waitpid(wilt, nullptr, 0);
    close(fifo[0]);
  }
}

}  // namespace
}  // namespace wilt
