#include "wilt/checking/keys/unicode.h"

#include <gtest/gtest.h>

namespace wilt {
namespace {

TEST(Unicode, EveryLengthIsWrittenAsTheCompilerWritesIt) {
  EXPECT_EQ(utf8_of(U'a') + utf8_of(U'é') + utf8_of(U'中') + utf8_of(U'😀'), "aé中😀");
  for (const char32_t character : kWideCharacters) {
    EXPECT_TRUE(is_utf8(utf8_of(character)) && is_wide(utf8_of(character)));
  }
  EXPECT_EQ(from_latin1("a\xff"), "aÿ");
  EXPECT_FALSE(is_wide("aÿ"));
}

TEST(Unicode, StrayCutOverlongAndSurrogateBytesAreNoText) {
  for (const char* bytes : {"\x80", "a\xc3", "\xc3\x28", "\xc0\x80", "\xe0\x9f\xbf", "\xed\xa0\x80",
                            "\xf4\x90\x80\x80", "\xff", "\xf8\x88\x80\x80\x80"}) {
    EXPECT_FALSE(is_utf8(bytes)) << testing::PrintToString(bytes);
  }
}

}  // namespace
}  // namespace wilt
