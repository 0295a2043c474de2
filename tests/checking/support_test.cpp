#include <filesystem>
#include <set>

#include <gmock/gmock.h>

#include "wilt/base/error.h"
#include "wilt/checking/keys/key_file.h"
#include "wilt/checking/keys/key_stream.h"
#include "wilt/checking/outcome.h"
#include "wilt/tests/shell.h"

namespace wilt {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(KeyFile, ReadsAsCleanHoweverItWasSaved) {
  const KeyList clean{"ada", "b o b", "caf\xc3\xa9"};
  for (const char* text : {
           "ada\nb o b\ncaf\xc3\xa9\n",
           "ada\r\nb o b\r\ncaf\xc3\xa9\r\n",
           "ada\rb o b\rcaf\xc3\xa9\r",
           "\357\273\277ada\nb o b\ncaf\xc3\xa9",
           "\nada\n \t\n\r\nb o b\nada\ncaf\xc3\xa9\n\n",
           "#hex\n616461\n62206f2062\n636166c3a9\n",
           "\xef\xbb\xbf\r\n#HEX \r\n616461\r\n\r\n 62206F2062 \r\n62206f2062\r\n636166C3A9",
       }) {
    EXPECT_EQ(parse_keys(text, "f"), clean) << text;
  }
}

TEST(KeyFile, KeepsSpacesAndLaterHashLinesAsTyped) {
  EXPECT_EQ(parse_keys("a\n a \n#hex\n", "f"), (KeyList{"a", " a ", "#hex"}));
}

TEST(KeyFile, NamesWhatIsWrong) {
  const std::pair<std::string, std::string> cases[] = {
      {"#hex\r\n00\r\n\r\nzz\r\n", "f, line 4: \"zz\" is not hex"},
      {"#hex\nabc\n", "line 2"},
      {"#hex\n-1\n", "line 2"},
      {"\xff\xfe"
       "a\0\n\0"s,
       "UTF-16"},
      {"a\0\n\0"s, "UTF-16"},
      {"\n\n", "no keys"},
      {std::string(kLongestFileKey + 1, 'x'), "at most 1 MiB"},
  };
  for (const auto& bad : cases) {
    EXPECT_THAT([&] { parse_keys(bad.first, "f"); }, ThrowsMessage<Error>(HasSubstr(bad.second)));
  }
}

TEST(KeyFile, ReadsBackAnyBytesThatItWrote) {
  Random random(1);
  KeyList keys{"\n", "\0"s, " ", "#hex"};
  keys.append(KeyStream(13, random).next(5000));
  EXPECT_EQ(parse_keys(format_keys(keys), "f"), keys);
}

TEST(KeyStream, NeverRepeatsAndSaysWhenNarrowKeysRunOut) {
  Random random(1);
  for (const size_t width : {2, 3, 8, 13}) {
    KeyStream stream(width, random);
    std::set<std::string> seen;
    for (int batch = 0; batch < 16; ++batch) {
      const Keys keys = stream.next(4096);
      for (size_t i = 0; i < keys.size(); ++i) seen.emplace(keys[i]);
    }
    EXPECT_EQ(seen.size(), 65'536) << width;
    if (width == 2) {
      EXPECT_THROW(stream.next(1), Skip);
    }
  }
}

TEST(Text, EscapesAllThatIsNotPrintable) {
  EXPECT_EQ(printable("caf\xc3\xa9 \"\\"), "caf\xc3\xa9 \"\\");
  EXPECT_EQ(printable("\x1b[2J\n\xff\0"s), "\\x1b[2J\\n\\xff\\x00");
  EXPECT_EQ(printable("\xe2\x80\xae"), "\\u202e");
}

using Files = ShellTest;

TEST_F(Files, AShellSplitsACommandIntoItsWords) {
  for (const std::string word : {"", "a b", "it's", "$(touch x)`x`", "*", "~", "a\nb\x1b\xff'\\"}) {
    EXPECT_EQ(run(shell_command({"printf", "[%s]", word})).out, '[' + word + ']');
  }
}

TEST_F(Files, CheckingAPathLeavesNothingBehind) {
  check_writable(path("new.json"));
  EXPECT_TRUE(std::filesystem::is_empty(path("")));
  EXPECT_THROW(check_writable(path("no/such/folder.json")), Error);
  EXPECT_THROW(check_writable(path("")), Error);
}

TEST_F(Files, WritingThroughALinkKeepsTheLink) {
  write("real", "old");
  std::filesystem::create_symlink("real", path("link"));
  write("link", "new");
  EXPECT_EQ(read("real"), "new");
}

}  // namespace
}  // namespace wilt
