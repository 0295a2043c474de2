// The adapters drive the real libraries, and their models agree with them.
#include "wilt/targets/libraries/libraries.h"

#include <algorithm>
#include <set>

#include <gtest/gtest.h>
#include <unistd.h>

#include "wilt/checking/sample_filter.h"
#include "wilt/core/filter.h"
#include "wilt/core/hashes/xxhash.h"

namespace wilt {
namespace {

// Distinct, and of every length that a hash might treat in its own way.
KeyList mixed_keys(size_t count, Random& random) {
  std::set<std::string> keys;
  while (keys.size() < count) keys.insert(random.bytes(random.below(random.below(9) ? 20 : 300)));
  KeyList list;
  for (const std::string& key : keys) list.push_back(key);
  return list;
}

std::vector<uint64_t> bits_of(Instance& filter, Keys keys) {
  Positions positions;
  filter.locate(keys, positions);
  return positions.bits;
}

class OneLibrary : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    for (const Library& library : libraries()) {
      if (library.name == GetParam() && !is_installed(library)) GTEST_SKIP() << library.how_to_get;
    }
    target_ = open_library(GetParam());
  }

  SampleFilter filled(Keys keys) {
    SampleFilter subject(*target_, {keys.size(), 0.01}, draw_seed(random_), keys_);
    subject.add(keys);
    subject.seal();
    return subject;
  }

  std::unique_ptr<Target> target_;
  Random random_{1};
  KeyStream keys_{8, random_};
};

const auto kNamed = [](const auto& test) { return test.param; };

using Any = OneLibrary;
INSTANTIATE_TEST_SUITE_P(
    , Any, testing::Values("rocksdb", "leveldb", "libbloom", "parquet", "boost", "guava"), kNamed);

TEST_P(Any, LocatedBitsPredictEveryAnswer) {
  const KeyList stored = mixed_keys(1777, random_), asked = mixed_keys(20'000, random_);
  SampleFilter subject = filled(stored);
  const std::vector<uint64_t> bits = bits_of(subject.filter(), stored);
  const std::set<uint64_t> set(bits.begin(), bits.end());
  const std::vector<uint8_t> answers = subject.filter().answers(asked);
  Positions positions;
  subject.filter().locate(asked, positions);
  for (size_t i = 0; i < asked.size(); ++i) {
    const auto probes = positions[i];
    ASSERT_EQ(answers[i] != 0,
              std::all_of(probes.begin(), probes.end(), [&](auto bit) { return set.count(bit); }));
  }
  EXPECT_GT(subject.ask(asked).hits, 20U);
}

using Saving = OneLibrary;
INSTANTIATE_TEST_SUITE_P(, Saving,
                         testing::Values("rocksdb", "leveldb", "parquet", "boost", "guava"),
                         kNamed);

TEST_P(Saving, LocatedBitsAreTheLibrarysBytes) {
  for (const size_t count : {1, 6, 7, 51, 52, 103, 1000, 20'000}) {
    const KeyList keys = mixed_keys(count, random_);
    SampleFilter subject = filled(keys);
    std::string saved = subject.filter().saved();
    if (GetParam() == "leveldb") saved.pop_back();                   // the number of probes
    if (GetParam() == "parquet") saved.erase(0, saved.size() % 32);  // the header
    if (GetParam() == "guava") saved.erase(0, 6);
    const size_t swap = GetParam() == "guava" ? 7 : 0;  // its words are big-endian
    std::string modelled(saved.size(), '\0');
    for (const uint64_t bit : bits_of(subject.filter(), keys))
      modelled.at(bit / 8 ^ swap) |= 1 << bit % 8;
    EXPECT_TRUE(modelled == saved) << count << " keys";
  }
}

using Arrow = OneLibrary;
INSTANTIATE_TEST_SUITE_P(, Arrow, testing::Values("parquet"), kNamed);

TEST_P(Arrow, TheCoresSplitBlockHasTheSameBytes) {
  for (const size_t count : {1, 30, 1000, 50'000}) {
    const KeyList keys = mixed_keys(count, random_);
    const std::string saved = filled(keys).filter().saved();
    const size_t blocks = saved.size() / 32;
    Filter<weak::Xxh64> ours(Shape{Design::split_block, count, blocks, 256, 8}, Seed::known({}));
    ours.insert(keys);
    const auto bytes = ours.storage().bytes();
    ASSERT_EQ(bytes.size(), 32 * blocks);
    EXPECT_TRUE(saved.ends_with(std::string(bytes.begin(), bytes.end()))) << count << " keys";
  }
}

using Inverted = OneLibrary;
INSTANTIATE_TEST_SUITE_P(, Inverted, testing::Values("rocksdb", "leveldb"), kNamed);

TEST_P(Inverted, CraftedTwinsAreDistinctAndFoolTheLibrary) {
  const KeyList stored = mixed_keys(500, random_);
  SampleFilter subject = filled(stored);
  for (size_t i = 0; i < stored.size(); ++i) {
    std::set<std::string> seen = {std::string(stored[i])};
    for (uint64_t nonce = 0; nonce < 4; ++nonce) {
      const std::string twin = subject.filter().craft(stored[i], WILT_SAME_PLACE, nonce).value();
      ASSERT_TRUE(seen.insert(twin).second);
      ASSERT_TRUE(subject.filter().contains_one(twin));
    }
  }
}

TEST_P(Inverted, CraftedKeysLandWhereTheyAreSent) {
  const auto filter = target_->create({10'000'000, 0.01}, draw_seed(random_));
  const KeyList likes = mixed_keys(2000, random_);
  for (size_t i = 0; i < likes.size(); ++i) {
    const uint64_t place = random_.below(100'000'000);
    const auto moved = bits_of(*filter, KeyList{filter->craft(likes[i], place, i).value()});
    std::vector<uint64_t> expected = bits_of(*filter, KeyList{likes[i]});
    for (uint64_t& bit : expected) bit = place / 512 * 512 + bit % 512;
    if (GetParam() == "rocksdb") {
      ASSERT_EQ(moved, expected);
    } else {
      ASSERT_EQ(moved[0], place);
    }
  }
  EXPECT_FALSE(filter->craft("key", 200'000'000, 0));
}

TEST_P(Inverted, RatesThatAreNotDocumentedAreRefused) {
  EXPECT_FALSE(accepts(*target_, {1000, 0.001}));
  EXPECT_FALSE(accepts(*target_, {1000, 0.1}));
}

// Options last as long as the process, so each of these tests has one of its own.
template <class Test>
void in_own_process(Test test) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto run = [&] {
    test();
    _exit(testing::Test::HasFailure() ? 1 : 0);
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(0), "");
}

using Sized = OneLibrary;
INSTANTIATE_TEST_SUITE_P(, Sized, testing::Values("rocksdb", "leveldb"), kNamed);

TEST_P(Sized, LocatedBitsAreTheLibrarysBytesAtAnyBitsAKey) {
  const KeyList keys = mixed_keys(777, random_);
  std::vector<std::string> sizes = {"100"};
  for (int bits = 1; bits <= 52; ++bits) sizes.push_back(std::to_string(bits));
  if (GetParam() == "rocksdb") sizes.insert(sizes.end(), {"2.08", "2.081", "9.9", "10.071"});
  in_own_process([&] {
    for (const std::string& bits : sizes) {
      ASSERT_TRUE(target_->configure("bits", bits));
      SampleFilter subject = filled(keys);
      std::string saved = subject.filter().saved();
      if (GetParam() == "leveldb") saved.pop_back();
      std::string modelled(saved.size(), '\0');
      for (const uint64_t bit : bits_of(subject.filter(), keys))
        modelled.at(bit / 8) |= 1 << bit % 8;
      ASSERT_TRUE(modelled == saved) << bits;
      ASSERT_EQ(subject.promise(), std::stod(bits) < 10 ? 1 : 0.01);
    }
  });
}

using RocksDb = OneLibrary;
INSTANTIATE_TEST_SUITE_P(, RocksDb, testing::Values("rocksdb"), kNamed);

TEST_P(RocksDb, RibbonKeepsTheRateInFewerBytesAndHasNoModel) {
  const KeyList keys = keys_.take(20'000);
  in_own_process([&] {
    ASSERT_TRUE(target_->configure("filter", "ribbon"));
    EXPECT_FALSE(target_->traits().has(Operation::locate));
    SampleFilter subject = filled(keys);
    EXPECT_LT(8 * subject.filter().saved().size(), 7.5 * keys.size());
    EXPECT_NEAR(subject.ask_ordinary(100'000).rate(), 0.0095, 0.0015);
  });
}

TEST_P(RocksDb, EachFalsePositiveCostsOneRead) {
  SampleFilter subject = filled(keys_.take(20'000));
  const KeyList absent = keys_.take(20'000);
  const uint64_t hits = subject.ask(absent).hits;
  EXPECT_GT(hits, 100U);
  EXPECT_NEAR(subject.filter().storage_reads(absent), hits, 1);  // a key past the last costs none
}

TEST_P(Any, AFilterKnowsItsOwnKeysAndNotThoseOfTheOneBefore) {
  KeyStream keys(8, random_);
  const KeyList first = keys.take(2000), second = keys.take(2000);
  EXPECT_EQ(filled(first).ask(first).hits, first.size());
  EXPECT_LT(filled(second).ask(first).hits, first.size() / 20);
}

using Loading = OneLibrary;
INSTANTIATE_TEST_SUITE_P(, Loading, testing::Values("parquet", "boost", "guava"), kNamed);

TEST_P(Loading, WholeBytesLoadAndCutOnesAreRefused) {
  const KeyList keys = mixed_keys(100, random_);
  const std::string saved = filled(keys).filter().saved();
  EXPECT_EQ(target_->load(saved, draw_seed(random_))->answers(keys), std::vector<uint8_t>(100, 1));
  EXPECT_EQ(target_->load(saved.substr(0, saved.size() - 1), draw_seed(random_)), nullptr);
}

}  // namespace
}  // namespace wilt
