#include "wilt/checking/keys/key_file.h"

#include <gmock/gmock.h>

#include "wilt/base/error.h"
#include "wilt/checking/keys/key_stream.h"

namespace wilt {
namespace {

using namespace std::string_literals;
using testing::AllOf;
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
      {"\x1f\x8b\x08\0"s, "gzip"},
      {"PK\3\4", "zip archive"},
      {"#int\n1\n1.2E+15\n", "line 3: \"1.2E+15\" is not an integer"},
      {"#int\n1,000\n", "not an integer"},
      {"#int\n18446744073709551616\n", "not an integer of 8 bytes"},
      {"#int8\n256\n", "not an integer of 1 byte"},
      {"#int8\n-129\n", "not an integer of 1 byte"},
      {"#int128\n" + std::string(40, '9'), "not an integer"},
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

TEST(KeyFile, ReadsIntegersOfAnySizeAndOrder) {
  const uint64_t wide[] = {12'345'678, UINT64_MAX, 42};
  const KeyList expected(Keys::fixed(wide, 8, 3));
  for (const size_t key_size : {0, 8}) {
    EXPECT_EQ(
        parse_keys("#int\n12345678\n-1\n 0x2A \n#int\n+042\n18446744073709551615", "f", key_size),
        expected);
  }
  EXPECT_EQ(parse_keys("#int\n258\n-2\n", "f", 3), (KeyList{"\2\1\0"s, "\xfe\xff\xff"}));
  EXPECT_EQ(parse_keys("#U32BE\n258\n-0\n", "f"), (KeyList{"\0\0\1\2"s, "\0\0\0\0"s}));
  EXPECT_EQ(parse_keys("#int8\n-128\n255\n", "f"), (KeyList{"\x80", "\xff"}));
  EXPECT_EQ(parse_keys("-1\n", "f", 20, format_named("int"))[0], std::string(20, '\xff'));
  EXPECT_THAT([] { parse_keys("#int32\n1\n", "f", 8); },
              ThrowsMessage<Error>(HasSubstr("only keys of 8 bytes")));
}

TEST(KeyFile, RefusesWhatItWouldProbablyMisreadUnlessToldThatItIsText) {
  struct Case {
    std::string text, cause;
    size_t key_size = 0;
  };
  for (const Case& bad : std::vector<Case>{
           {"# exported on Monday\n#hex\n00ff\n", "only as the first line"},
           {"My keys\n\n#int\n7\n", "only as the first line"},
           {"\"#hex\"\n\"00ff\"\n", "only as the first line"},
           {"#hex,,\n00ff,,\n", "only as the first line"},
           {"# hex keys\n00ff\n", "only as the first line"},
           {"id,name\n1,ada\n2,bob\n", "CSV table"},
           {"Customers\nsku;price\nab;1,5\ncd;2\n", "CSV table"},
           {"name\tcity\nada\tLondon\n", "CSV table"},
           {"\"key\",\"note\"\n\"a\",\"x, y\"\n", "CSV table"},
           {"User ID\nu17\nu18\n", "CSV column"},
           {"email\na@b.example\n", "CSV column"},
           {"account\n17\n18\n19\n", "CSV column"},
           {"\"ada\"\n\"bob\"\n", "quotes"},
           {"ada \nbob \n", "end of every line"},
           {"[\n  \"ada\",\n  \"bob\"\n]\n", "JSON"},
           {"[\"a\",\n\"b\",\n\"c\"]\n", "JSON"},
           {"userId\nu1001\nu1002\n", "header"},
           {"12345678\n23456789\n", "#int", 8},
           {"1234\n-123\n", "#int", 4},
       }) {
    EXPECT_THAT([&] { parse_keys(bad.text, "f", bad.key_size); },
                ThrowsMessage<Error>(AllOf(HasSubstr(bad.cause), HasSubstr("#text"))))
        << bad.text;
    const KeyList keys = parse_keys("#text\n" + bad.text, "f", bad.key_size);
    EXPECT_EQ(keys[0], bad.text.substr(0, bad.text.find('\n')));
    EXPECT_EQ(parse_keys(bad.text, "f", bad.key_size, format_named("text")), keys);
  }
}

TEST(KeyFile, ReadsHonestTextWithoutAlarm) {
  for (const std::string text : {
           "1\n2\n3\n",
           "key\nlock\ndoor\n",
           "user\nuser1\nadmin\n",
           "alice\nbob7\ncarol9\n",
           "password\n123456\nqwerty\n",
           "Smith, Ada\nJones, Bob\n",
           "ada,1\nbob,2\n",
           "user|ada\nuser|bob\n",
           "51.5,-0.1\n48.9,2.4\n",
           "#art\n#hex\n#text\n#zen\n",
           "localhost\n10.0.0.1\n10.0.0.2\n",
           "https://a.example/?q=a,b\nhttps://b.example/?q=1,2\n",
           "{\"id\":1,\"name\":\"a\"}\n{\"id\":2,\"name\":\"b\"}\n",
           "Well, it was late.\nYes, at 9.\nSo we left.\n",
           "deadbeef\n00ff00ff\n",
       }) {
    EXPECT_EQ(parse_keys(text, "f").size(), std::count(text.begin(), text.end(), '\n')) << text;
  }
}

TEST(KeyFile, TakesAFormatFromBeforeThePath) {
  EXPECT_EQ(parse_key_source("int32:a:b").path, "a:b");
  EXPECT_EQ(parse_key_source("int32:a:b").format->integer_bytes, 4U);
  EXPECT_EQ(parse_key_source("monday:keys").path, "monday:keys");
}

}  // namespace
}  // namespace wilt
