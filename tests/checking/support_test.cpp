#include <filesystem>
#include <set>

#include <gmock/gmock.h>

#include "wilt/base/error.h"
#include "wilt/checking/keys/key_stream.h"
#include "wilt/checking/outcome.h"
#include "wilt/tests/shell.h"

namespace wilt {
namespace {

using namespace std::string_literals;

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
