// The ways to pass keys, careless ones included. misuse/ has those that a compiler stops.
#include <list>
#include <set>
#include <unordered_set>

#include "wilt/tests/core/common.h"

namespace wilt {
namespace {

Filter<> empty_filter() { return {2000, 1e-6, {}, seed_of(1)}; }

template <class Range>
std::string saved_with(Range&& keys) {
  Filter filter = empty_filter();
  filter.insert(std::forward<Range>(keys));
  return filter.save();
}

TEST(Keys, AnIntegerIsTheSameKeyInEveryType) {
  Filter filter = empty_filter();
  filter.insert(Keys::of(std::vector<uint64_t>{0, 7, UINT64_MAX}));
  EXPECT_TRUE(filter.may_contain(0) && filter.may_contain(7) && filter.may_contain(uint8_t{7}));
  EXPECT_TRUE(filter.may_contain(int16_t{-1}) && filter.may_contain(bytes_of(uint64_t{7})));
  EXPECT_FALSE(filter.may_contain(UINT32_MAX) || filter.may_contain("7"));
  EXPECT_EQ(saved_with(std::vector<int>{0, 7, -1}), filter.save());
  EXPECT_EQ(saved_with(std::set<int64_t>{0, 7, -1}), filter.save());
  EXPECT_EQ(saved_with(std::array<int64_t, 3>{0, 7, -1}), filter.save());
  EXPECT_EQ(saved_with(KeyList{0, 7, -1}), filter.save());
}

TEST(Keys, AWidthThatIsNamedIsKept) {
  const std::vector<uint32_t> narrow = {7};
  EXPECT_EQ(saved_with(bytes_of<uint32_t>(7)), saved_with(Keys::fixed(narrow.data(), 4, 1)));
  EXPECT_EQ(saved_with(bytes_of<uint32_t>(7)), saved_with(Key("\7\0\0\0", 4)));
}

// More keys and more bytes than pass at a time, and some keys too long to pass with any other.
TEST(Keys, AnyRangeOfStringsIsABatch) {
  std::vector<std::string> names;
  KeyList list;
  for (size_t i = 0; i < 1500; ++i) {
    const size_t size = i % 500 == 499 ? 16'000 + i / 2 : i < 700 ? i % 5 : i % 200;
    names.push_back(std::string(size, 'a' + i % 26));
    list.push_back(names.back());
  }
  const std::string expected = saved_with(list);
  EXPECT_EQ(saved_with(names), expected);
  EXPECT_EQ(saved_with(std::list<Key>(names.begin(), names.end())), expected);
  EXPECT_EQ(saved_with(std::unordered_set(names.begin(), names.end())), expected);
  const char* literals[] = {"ada", "grace"};
  EXPECT_EQ(saved_with(literals), saved_with(KeyList{"ada", "grace"}));

  Filter filter = empty_filter();
  filter.insert(std::span(names).subspan(0, 900));
  std::vector<uint8_t> answers(names.size());
  filter.may_contain(names, answers);
  for (size_t i = 0; i < names.size(); ++i) ASSERT_EQ(answers[i], filter.may_contain(names[i]));
  answers.pop_back();
  EXPECT_THROW(filter.may_contain(names, answers), std::invalid_argument);

  Builder from_range(seed_of(1)), from_list(seed_of(1));
  from_range.add(names);
  from_list.add(list);
  EXPECT_EQ(from_range.build(0.01).save(), from_list.build(0.01).save());
}

TEST(Keys, ARangeIsReadByItsIteratorsAndNotByItsData) {
  struct Backwards {
    auto begin() const { return cells.rbegin(); }
    auto end() const { return cells.rbegin() + 2; }
    const uint64_t* data() const { return cells.data(); }
    size_t size() const { return 2; }
    std::vector<uint64_t> cells;
  };
  EXPECT_EQ(saved_with(Backwards{{1, 2, 3, 4}}), saved_with(KeyList{4, 3}));
}

TEST(Keys, AnArrayOfCharactersEndsAtItsFirstNulOrItsEnd) {
  const char codes[2][3] = {{'U', 'S', 'D'}, {'E', '\0', 'R'}};
  EXPECT_EQ(saved_with(codes[0]), saved_with(Key("USD")));
  EXPECT_EQ(saved_with(codes), saved_with(KeyList{"USD", "E"}));
}

TEST(Keys, WhatIsMadeFromATemporaryCanBeKept) {
  const auto id = bytes_of(counters(7, 1).size());
  const Keys names = KeyList{"ada", "a name that is too long for a string to hold in place"};
  const Keys part = KeyList{"ada", "grace"}.view().slice(1);
  const Keys ids = Keys::of(counters(7, 3));
  const Keys from_array = Keys::of(std::array<uint64_t, 3>{7, 8, 9});
  // These would take over any memory that had been freed.
  const KeyList other{"bob", "another that is too long for a string to hold in place"};
  const auto other_ids = counters(1, 3);
  EXPECT_EQ(saved_with(id), saved_with(1));
  EXPECT_EQ(names[1].substr(0, 6), "a name");
  EXPECT_EQ(part[0], "grace");
  EXPECT_EQ(KeyList(ids), (KeyList{7, 8, 9}));
  EXPECT_EQ(KeyList(from_array), (KeyList{7, 8, 9}));
}

TEST(KeyList, OneThatWasMovedFromIsEmpty) {
  std::vector<KeyList> lists = {{"ada"}, {"grace"}};
  KeyList taken = std::move(lists[0]);
  taken = std::move(lists[1]);
  for (KeyList& list : lists) {
    EXPECT_EQ(list, KeyList());
    EXPECT_EQ(list.view().size(), 0);
    list.push_back("new");
    EXPECT_EQ(list, KeyList{"new"});
  }
}

TEST(KeyList, CanBeAppendedToItselfAndSlicedPastItsEnd) {
  KeyList list = {"ada", "grace"};
  for (int i = 0; i < 8; ++i) list.append(list);
  ASSERT_EQ(list.size(), 512);
  for (size_t i = 0; i < list.size(); ++i) ASSERT_EQ(list[i], i % 2 == 0 ? "ada" : "grace");
  EXPECT_TRUE(list.view().slice(513).empty());
}

TEST(Seed, IsReadFromItsTextAndFromNothingElse) {
  const std::string text = "000102030405060708090a0b0c0d0eff";
  const Seed seed = Seed::known({0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 255});
  EXPECT_EQ(seed.to_hex(), text);
  EXPECT_EQ(Seed::from_hex(" 000102030405060708090A0B0C0D0EFF\r\n"), seed);
  for (const std::string& bad :
       {std::string(), std::string(" "), text.substr(1), text + "0", "0x" + text.substr(2),
        "-1" + text.substr(2), "0 " + text.substr(2)}) {
    EXPECT_THROW(Seed::from_hex(bad), std::invalid_argument) << bad;
  }
}

}  // namespace
}  // namespace wilt
