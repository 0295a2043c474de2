// The library's calls and its file format. This file needs only GoogleTest, and also runs on Arm.
#include <fstream>
#include <future>
#include <sstream>

#include "wilt/core/concurrent.h"
#include "wilt/core/designs/solved.h"
#include "wilt/core/hashes/fnv1a.h"
#include "wilt/core/hashes/xxhash.h"
#include "wilt/core/mapped.h"
#include "wilt/tests/core/common.h"

namespace wilt {
namespace {

// Of every length up to 70, with bytes above 127.
KeyList ragged_keys(size_t count) {
  KeyList keys;
  for (size_t i = 0; i < count; ++i) {
    std::string key(i % 71, '\0');
    for (size_t at = 0; at < key.size(); ++at)
      key[at] = static_cast<char>(i * 37 + at * at + i / 256);
    keys.push_back(key);
  }
  return keys;
}

template <class Kind>
concept TakesKeys = requires(Kind filter) {
  filter.insert("key");
};
static_assert(TakesKeys<Filter<>> && !TakesKeys<SealedFilter<>>);

TEST(Filter, DrawsASecretSeedOfItsOwn) {
  Filter filter(100, 1e-6);
  EXPECT_NE(filter.seed(), Filter(100, 1e-6).seed());
  EXPECT_FALSE(filter.test_and_insert("ada"));
  EXPECT_TRUE(filter.test_and_insert("ada"));
  filter.clear();
  EXPECT_FALSE(filter.may_contain("ada"));
}

TEST(Filter, ACopyIsIndependentSmallOrLarge) {
  for (const uint64_t capacity : {10, 3'000'000}) {
    Filter original(capacity, 0.001, {}, seed_of(1));
    original.insert("old");
    Filter copy(1, 0.5);
    copy = original;
    copy.insert("new");
    EXPECT_TRUE(copy.may_contain("old"));
    EXPECT_FALSE(original.may_contain("new"));
  }
}

TEST(Filter, MergesOnlyItsLike) {
  for (const Design design : designs_that_take_keys()) {
    Filter mine(100, 0.001, {design}, seed_of(1));
    Filter theirs(mine.shape(), mine.seed());
    mine.insert("mine");
    theirs.insert("theirs");
    const std::string before = mine.save();
    EXPECT_THROW(mine.merge(Filter(mine.shape(), seed_of(2))), std::invalid_argument);
    EXPECT_THROW(mine.merge(Filter(200, 0.001, {design}, seed_of(1))), std::invalid_argument);
    EXPECT_EQ(mine.save(), before);
    mine.merge(theirs);
    EXPECT_TRUE(mine.may_contain("mine") && mine.may_contain("theirs"));
  }
}

TEST(Filter, RefusesMisuse) {
  EXPECT_THROW(Filter(10, 0.01, {Design::packed}), std::invalid_argument);
  EXPECT_THROW(Builder().build(0.01, Design::blocked), std::invalid_argument);
  EXPECT_THROW(Filter(Shape{}), std::invalid_argument);
  uint8_t one[1];
  EXPECT_THROW(Filter(10, 0.01).may_contain(KeyList{"a", "b"}, one), std::invalid_argument);
}

TEST(Builder, OneThatWasMovedFromThrowsUntilItIsAssignedTo) {
  std::vector<Builder<>> builders(1, Builder(seed_of(1)));
  builders[0].add("ada");
  const Builder successor = std::move(builders[0]);
  EXPECT_THROW(builders[0].build(0.01), std::logic_error);
  builders[0] = successor;
  EXPECT_TRUE(builders[0].build(0.01).may_contain("ada"));
}

TEST(Filter, KeepsItsCapacityInAMergeWithAnother) {
  Filter filter(100, 0.01, {}, seed_of(1));
  Shape shape = filter.shape();
  shape.capacity = 5;
  Filter other(shape, filter.seed());
  other.insert("ada");
  filter.merge(other);
  EXPECT_TRUE(filter.may_contain("ada"));
  EXPECT_EQ(filter.shape().capacity, 100);
}

TEST(Filter, OneThatWasMovedFromThrowsAndLeavesItsSuccessorAlone) {
  std::vector<Filter<>> filters = {Filter(10, 0.01, {}, seed_of(1))};
  filters[0].insert("ada");
  const Filter successor = std::move(filters[0]);
  EXPECT_THROW(filters[0].insert("grace"), std::logic_error);
  EXPECT_THROW(filters[0].insert(KeyList{"grace"}), std::logic_error);
  EXPECT_THROW(filters[0].may_contain("ada"), std::logic_error);
  EXPECT_THROW(filters[0].clear(), std::logic_error);
  EXPECT_THROW(filters[0].save(), std::logic_error);
  EXPECT_THROW(filters[0].health(), std::logic_error);
  filters[0] = successor;
  EXPECT_TRUE(filters[0].may_contain("ada"));
}

// Sizes on both sides of each change of strategy, and batches that end anywhere in a step.
TEST(Filter, BatchesEqualSingleCallsAtEverySize) {
  const KeyList keys = ragged_keys(1400);
  for (const Design design : designs_that_take_keys()) {
    for (const uint64_t capacity : {300, 1'000'000, 20'000'000}) {
      Filter batched(capacity, 0.01, {design}, seed_of(1)), single = batched;
      for (size_t first = 0, count = 0; first < 700; first += count, count = count * 3 / 2 + 1) {
        const Keys batch = keys.view().slice(first, count);
        batched.insert(batch);
        for (size_t i = 0; i < batch.size(); ++i) single.insert(batch[i]);
      }
      const auto bytes = batched.storage().bytes();
      EXPECT_TRUE(std::equal(bytes.begin(), bytes.end(), single.storage().bytes().begin()));
      std::vector<uint8_t> answers(keys.size());
      batched.may_contain(keys, answers);
      for (size_t i = 0; i < keys.size(); ++i) ASSERT_EQ(answers[i], single.may_contain(keys[i]));
    }
  }
}

TEST(Filter, NoCallCanTellThatSingleInsertsWereQueued) {
  using Read = std::string (*)(Filter<>&);
  const Read reads[] = {
      [](Filter<>& filter) { return filter.save(); },
      [](Filter<>& filter) { return Filter(filter).save(); },
      [](Filter<>& filter) { return Filter(std::move(filter)).save(); },
      [](Filter<>& filter) { return ConcurrentFilter(std::move(filter)).save(); },
      [](Filter<>& filter) { return std::to_string(filter.estimated_keys()); },
      [](Filter<>& filter) { return std::to_string(filter.may_contain(0)); },
      [](Filter<>& filter) { return std::to_string(filter.test_and_insert(0)); },
      [](Filter<>& filter) { return std::to_string(count_yes(filter, Keys::of(counters(0, 9)))); },
      [](Filter<>& filter) {
        Filter other(filter.shape(), filter.seed());
        other.merge(filter);
        return other.save();
      },
      [](Filter<>& filter) {
        filter.clear();
        return filter.save();
      }};
  for (const Design design : designs_that_take_keys()) {
    const Filter empty(100'000, 0.01, {design}, seed_of(1));
    for (const size_t count : {size_t{1}, InsertQueue::kLength, InsertQueue::kLength + 99}) {
      for (const Read read : reads) {
        Filter batched = empty, single = empty;
        batched.insert(counters(0, count));
        for (const uint64_t key : counters(0, count)) single.insert(key);
        EXPECT_TRUE(read(batched) == read(single)) << name_of(design) << ' ' << count;
      }
    }
  }
}

TEST(Block, EveryPathSetsAndTestsTheBitsOfTheDefinition) {
  for_each_path([] {
    for (const unsigned width : {256, 512, 1024, 4096}) {
      for (unsigned probes = 1; probes <= 32; ++probes) {
        for (uint64_t trial = 0; trial < 6; ++trial) {
          Storage storage({Design::blocked, 1, 1, width, probes});
          const uint64_t hash = SipHash(seed_of(trial))(bytes_of<unsigned>(probes));
          std::vector<uint8_t> expected(width / 8);
          storage.insert(hash);
          const auto located = spec_of(Design::blocked).bits_read(storage.view(), hash);
          for (unsigned probe = 0; probe < probes; ++probe) {
            const unsigned bit = bit_of(hash, slot_of(hash, probe, probes), width);
            ASSERT_EQ(located[probe], bit);
            expected[bit / 8] |= 1 << bit % 8;
            storage.bytes()[bit / 8] ^= 1 << bit % 8;
            ASSERT_FALSE(storage.contains(hash));
            storage.bytes()[bit / 8] ^= 1 << bit % 8;
          }
          ASSERT_TRUE(storage.contains(hash));
          ASSERT_TRUE(std::equal(expected.begin(), expected.end(), storage.bytes().begin()));
        }
      }
    }
  });
}

TEST(Builder, IgnoresRepeatsAndOrder) {
  const auto keys = counters(0, 3000);
  Builder once(seed_of(1)), often(seed_of(1));
  once.add(Keys::of(keys));
  for (size_t i = 0; i < 9000; ++i) often.add(bytes_of(keys[i * 7 % 3000]));
  for (size_t i = 0; i < 9000; ++i) often.add(bytes_of(keys[5]));
  EXPECT_EQ(often.build(0.01).save(), once.build(0.01).save());
  EXPECT_FALSE(Builder().build(0.01).may_contain(""));
}

TEST(Builder, LosesNoKeyThatWasChosenAgainstIt) {
  for (const Design design : {Design::threshold, Design::threshold3, Design::packed}) {
    const Shape shape = shape_for_rate(3000, 0.01, {design});
    std::vector<uint64_t> keys = counters(0, 1000);  // all with one first choice
    // The rest have a high rank, and one last choice.
    const unsigned last = design == Design::threshold ? 1 : 2;
    for (uint64_t hash = kWordFactor; keys.size() < 3000; hash += kWordFactor) {
      if (rank_of(hash) >= 250 && candidate(hash, last, shape.blocks) == 3) keys.push_back(hash);
    }
    EXPECT_EQ(count_yes(filled<KeyAsHash>(shape, seed_of(0), Keys::of(keys)), Keys::of(keys)),
              3000);
  }
}

TEST(Builder, PackedKeepsTheSparsestVariant) {
  for_each_path([] {
    for (const unsigned probes : {1, 2, 7, 12, 15, 16, 17, 22, 32}) {
      const auto keys = counters(100 * probes, 13 + probes);
      const auto filter =
          filled({Design::packed, keys.size(), 1, 512, probes}, seed_of(1), Keys::of(keys));
      std::vector<double> fills;
      for (unsigned variant = 0; variant < kVariants; ++variant) {
        Storage storage({Design::blocked, 1, 1, 512, probes});
        for (const uint64_t key : keys) {
          storage.insert(vary(SipHash(seed_of(1))(bytes_of(key)), variant));
        }
        fills.push_back(storage.health().fullest_fill);
      }
      EXPECT_EQ(filter.storage().view().metadata()[1],
                std::min_element(fills.begin(), fills.end()) - fills.begin());
    }
  });
}

bool solved_by_definition(const View& view, uint64_t hash) {
  const solved::Geometry geometry(view.shape.probes());
  const uint8_t* bucket = solved::bucket_of(view, geometry, hash);
  if (bucket == nullptr) return solved::search_stash(view, hash, [](uint64_t) {});
  const solved::Equation equation =
      solved::equation_of(solved::mix(hash), geometry.trailer(bucket).variant(), geometry);
  uint64_t sum = 0;
  for (unsigned row = 0; row < geometry.rows; ++row) {
    if (equation.coefficients >> row & 1) sum ^= geometry.row(bucket, row);
  }
  return sum == equation.fingerprint;
}

// Each flipped bit is in some row, so a column that a path skipped would show.
TEST(Solved, EveryPathAnswersByTheDefinitionAtEveryWidthOfRow) {
  for_each_path([] {
    const auto keys = counters(0, 300);  // more than a wave
    for (unsigned bits = solved::kLeastRowBits; bits <= solved::kMostRowBits; ++bits) {
      const Shape shape = shape_for_rate(keys.size(), 0.5, {Design::solved, {}, bits});
      const auto filter = filled<KeyAsHash>(shape, seed_of(0), Keys::of(keys));
      ASSERT_EQ(count_yes(filter, Keys::of(keys)), keys.size()) << bits;
      Storage storage = filter.storage();
      const SaltedHash<KeyAsHash> hash(seed_of(0), shape);
      std::vector<uint8_t> answers(keys.size());
      for (unsigned column = 0; column < bits; ++column) {
        const unsigned bit = column % solved::Geometry(bits).rows * bits + column;
        storage.bytes()[bit / 8] ^= 1 << bit % 8;
        storage.contains(Hasher(hash), Keys::of(keys), answers.data());
        for (const uint64_t key : keys) {
          const bool expected = solved_by_definition(storage.view(), key);
          ASSERT_TRUE(answers[key] == expected && storage.contains(key) == expected) << bits;
        }
        storage.bytes()[bit / 8] ^= 1 << bit % 8;
      }
    }
  });
}

TEST(Threads, ShareLookupsAndBuildInParallel) {
  const auto keys = counters(0, 25'000);  // enough for the builder to use every core
  for (const Design design : {Design::blocked, Design::packed, Design::solved}) {
    const auto filter =
        filled<Aes>(shape_for_rate(keys.size(), 0.01, {design}), seed_of(1), Keys::of(keys));
    const auto read = [&] {
      const bool sound = filter.may_contain(bytes_of(keys[0])) && filter.health().ok();
      const bool sized = shape_for_rate(keys.size(), 0.01, {design}) == filter.shape();
      return sound && sized && !filter.save().empty() ? count_yes(filter, Keys::of(keys)) : 0;
    };
    auto other = std::async(std::launch::async, read);
    EXPECT_EQ(read(), keys.size());
    EXPECT_EQ(other.get(), keys.size());
  }
}

// Sends every key to the first bucket of `solved`, and so most of them to its stash.
struct CrowdingHash {
  static constexpr std::string_view name = "crowding";
  explicit CrowdingHash(const Seed& seed) : hash(seed) {}
  uint64_t operator()(Key key) const { return (hash(key) >> 16) * kLayerInverse; }
  SipHash hash;
};

// To add a file, run with WILT_WRITE_GOLDEN=1. One that exists must never change.
template <class Hash>
void expect_golden(const Shape& shape) {
  KeyList keys = ragged_keys(150);
  const auto words = counters(1, 50);
  keys.append(Keys::of(words));
  const std::string path = std::string(WILT_GOLDEN "/") + std::string(name_of(shape.design)) + "-" +
                           std::to_string(shape.block_bits) + "-" + std::string(Hash::name) +
                           (shape.salt == 0 ? "" : "-salted") + ".wilt";
  SCOPED_TRACE(path);
  const std::string saved = filled<Hash>(shape, seed_of(7), keys).save();
  if (std::getenv("WILT_WRITE_GOLDEN") != nullptr && !std::filesystem::exists(path))
    std::ofstream(path, std::ios::binary) << saved;
  std::ifstream file(path, std::ios::binary);
  const std::string golden(std::istreambuf_iterator<char>(file), {});
  ASSERT_TRUE(saved == golden);
  using Loaded = FilterBase<Hash>;
  const Loaded loaded = is_built_once(shape.design)
                            ? Loaded(SealedFilter<Hash>::load(golden, seed_of(7)))
                            : Loaded(Filter<Hash>::load(golden, seed_of(7)));
  EXPECT_EQ(count_yes(loaded, keys), keys.size());
  EXPECT_EQ(count_yes(loaded, Keys::of(words)), words.size());
  const std::string shifted = ' ' + golden;  // to where no vector is aligned
  EXPECT_EQ(count_yes(MappedFilter<Hash>(Key(shifted).substr(1), seed_of(7)), keys), keys.size());
}

TEST(Format, EveryPathWritesAndReadsTheGoldenFiles) {
  for_each_path([] {
    expect_golden<SipHash>({Design::classic, 200, 37, 64, 7});
    expect_golden<SipHash>({Design::blocked, 200, 7, 512, 11});
    expect_golden<Aes>({Design::blocked, 200, 17, 512, 21});
    expect_golden<weak::Xxh3>({Design::blocked, 200, 3, 2048, 18});
    expect_golden<weak::Fnv1a>({Design::blocked, 200, 11, 256, 6});
    expect_golden<weak::Xxh64>({Design::split_block, 200, 13, 256, 8});
    expect_golden<SipHash>({Design::two_choice, 200, 7, 512, 10});
    expect_golden<SipHash>({Design::threshold, 200, 7, 512, 11});
    expect_golden<SipHash>({Design::threshold3, 200, 7, 512, 11});
    expect_golden<SipHash>({Design::packed, 200, 7, 512, 12});
    expect_golden<SipHash>({Design::blocked, 200, 7, 512, 11, 3});
    expect_golden<SipHash>({Design::packed, 200, 7, 512, 12, 3});
    expect_golden<SipHash>({Design::solved, 200, 8, 512, 16});
    expect_golden<SipHash>({Design::solved, 200, 5, 512, 10, 3});
    expect_golden<Aes>({Design::solved, 200, 4, 512, 7});
    expect_golden<weak::Fnv1a>({Design::solved, 200, 2, 512, 3});
    expect_golden<weak::Xxh3>({Design::solved, 200, 17, 512, 35});
    expect_golden<CrowdingHash>({Design::solved, 200, 8, 512, 15});
  });
}

void expect_refused(const std::string& bytes) {
  std::istringstream stream(bytes);
  EXPECT_THROW(Filter<>::load(stream, seed_of(1)), LoadError);
  EXPECT_THROW(Filter<>::load(bytes, seed_of(1)), LoadError);
  EXPECT_THROW(MappedFilter(bytes, seed_of(1)), LoadError);
}

TEST(Format, RefusesEveryCutAndEveryFlippedBit) {
  for (const uint64_t salt : {0, 1}) {
    const std::string saved =
        filled({Design::blocked, 60, 2, 512, 7, salt}, seed_of(1), ragged_keys(60)).save();
    EXPECT_THROW(Filter<>::load(saved + '\0', seed_of(1)), LoadError);
    for (size_t bit = 0; bit < 8 * saved.size(); ++bit) {
      std::string damaged = saved;
      damaged[bit / 8] ^= 1 << bit % 8;
      expect_refused(damaged);
      if (bit % 8 == 0) expect_refused(saved.substr(0, bit / 8));
    }
  }
}

TEST(Format, AHeaderThatClaimsGigabytesIsRefusedEvenWithItsChecksumRight) {
  std::string saved = Filter(60, 0.01, {}, seed_of(1)).save();
  bytes_of(uint64_t{1} << 31).copy(&saved[16], 8);
  const size_t body = saved.size() - format::kChecksumBytes;
  bytes_of(format::checksum({saved.data(), body})).copy(&saved[body], 8);
  expect_refused(saved);
}

TEST(Format, HoldsNoSeedAndRefusesAnyOtherSeedHashOrKind) {
  const Seed seed = seed_of(0x0123456789abcdef);
  const std::string saved = Filter<weak::Fnv1a>(10, 0.01, {}, seed).save();
  for (const uint64_t part : {seed.half(0), seed.half(1), seed.folded()}) {
    EXPECT_EQ(saved.find(bytes_of(part)), std::string::npos);
  }
  for (size_t bit = 0; bit < 128; ++bit) {
    Seed::Bytes other = seed.bytes();
    other[bit / 8] ^= 1 << bit % 8;
    EXPECT_THROW(Filter<weak::Fnv1a>::load(saved, Seed::known(other)), LoadError);
  }
  EXPECT_THROW(Filter<Aes>::load(saved, seed), LoadError);
  EXPECT_THROW(SealedFilter<weak::Fnv1a>::load(saved, seed), LoadError);
  EXPECT_THROW(Filter<>::load(Builder(seed).build(0.01).save(), seed), LoadError);
}

}  // namespace
}  // namespace wilt
