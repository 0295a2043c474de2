// The `solved` design: its size, and its rate and costs under keys that were chosen against it.
#include "wilt/core/designs/solved.h"

#include <cmath>
#include <functional>
#include <random>
#include <sstream>

#include <sched.h>

#include "wilt/core/mapped.h"
#include "wilt/tests/core/common.h"

namespace wilt {
namespace {

using solved::Geometry;
using Hashes = std::vector<uint64_t>;

static_assert(kLayerInverse * solved::kLayerFactor == 1);

SealedFilter<KeyAsHash> built(const Hashes& hashes, unsigned row_bits) {
  Builder<KeyAsHash> builder(seed_of(0));
  builder.add(hashes);
  return builder.build(std::exp2(-1.0 * row_bits));
}

Hashes made_by(size_t count, const std::function<uint64_t(uint64_t)>& make) {
  Hashes hashes(count);
  for (size_t i = 0; i < count; ++i) hashes[i] = make(i);
  return hashes;
}

Hashes random_hashes(size_t count, uint64_t seed) {
  return made_by(count, [random = std::mt19937_64(seed)](uint64_t) mutable { return random(); });
}

// Five standard deviations, which a count passes about once in a million.
void expect_hits_near(double hits, double expected) {
  EXPECT_NEAR(hits, expected, 5 * std::sqrt(expected) + 3);
}

TEST(Solved, IsWithinSevenPercentOfTheLeastSpace) {
  const Hashes hashes = random_hashes(100'000, 1);
  for (unsigned bits = 7; bits <= 16; ++bits) {
    const auto filter = built(hashes, bits);
    EXPECT_EQ(filter.shape().design, Design::solved);
    EXPECT_EQ(filter.shape().probes(), bits);
    EXPECT_LE(filter.shape().bits_per_key(), 1.07 * bits);
    EXPECT_EQ(count_yes(filter, Keys::of(hashes)), hashes.size());
    const Shape huge = shape_for_rate(5'000'000'000, std::exp2(-1.0 * bits), {Design::solved});
    EXPECT_EQ(huge.probes(), bits);
    EXPECT_LE(huge.bits_per_key(), 1.07 * bits);
  }
}

TEST(Solved, TakesTheNextPowerOfTwoBelowAnyRate) {
  for (const auto& [rate, bits] :
       {std::pair{0.99, 2}, {0.25, 2}, {0.2499, 3}, {0.01, 7}, {1e-12, 40}}) {
    EXPECT_EQ(shape_for_rate(1000, rate, {Design::solved}).probes(), bits) << rate;
  }
  // Here equal hashes add a twentieth to the rate.
  EXPECT_EQ(shape_for_rate(1'000'000, 0x1p-40 * 1.5, {Design::solved}).probes(), 40);
  EXPECT_EQ(shape_for_rate(1'000'000, 0x1p-39, {Design::solved}).probes(), 40);
}

TEST(Solved, SmallFiltersAreSmallAndSeldomNeedTheStash) {
  EXPECT_EQ(built({}, 16).shape().bytes(), 64);
  EXPECT_EQ(count_yes(built({}, 2), Keys::of(random_hashes(1000, 0))), 0);
  EXPECT_EQ(built(random_hashes(30, 0), 16).shape().bytes(), 64);
  int filters = 0, with_stash = 0;
  for (const unsigned bits : {3, 7, 8, 16, 24, 39}) {
    for (size_t count = 1; count < 3000; count += 1 + count / 30, ++filters) {
      const Hashes hashes = random_hashes(count, filters);
      const auto filter = built(hashes, bits);
      ASSERT_EQ(count_yes(filter, Keys::of(hashes)), count);
      with_stash += filter.shape().stashed > 0;
    }
  }
  EXPECT_LE(with_stash, filters / 100);
}

// Here chance evens out, and any error in the sizing would show.
TEST(Solved, LargeFiltersNeedNoStash) {
  const Hashes hashes = random_hashes(1'000'000, 1);
  for (const unsigned bits : {8, 14, 20, 30})
    EXPECT_EQ(built(hashes, bits).shape().stashed, 0) << bits;
}

TEST(Solved, GrowsAShapeThatIsTooSmall) {
  const Hashes hashes = random_hashes(5000, 1);
  const auto filter =
      filled<KeyAsHash>({Design::solved, 10, 1, 512, 9}, seed_of(0), Keys::of(hashes));
  EXPECT_EQ(count_yes(filter, Keys::of(hashes)), hashes.size());
  EXPECT_EQ(filter.shape().bytes(), built(hashes, 9).shape().bytes());
  EXPECT_TRUE(filter.health().overfilled && !filter.health().flooded);
}

// Batches fetch in other ways from these sizes on.
TEST(Solved, BatchesEqualSingleCallsAtEverySize) {
  const Hashes hashes = random_hashes(2000, 1);
  for (const uint64_t blocks : {10, 10'000, 300'000}) {
    const auto filter = filled<KeyAsHash>({Design::solved, 1, blocks, 512, 4}, seed_of(0),
                                          Keys::of(hashes).slice(0, 1000));
    for (const size_t count : {0, 1, 17, 256, 257, 2000}) {
      std::vector<uint8_t> answers(count);
      filter.may_contain(Keys::of(hashes).slice(0, count), answers);
      for (size_t i = 0; i < count; ++i) ASSERT_EQ(answers[i], filter.may_contain(hashes[i]));
    }
  }
}

TEST(Solved, BuildsTheSameBytesOnOneCoreAsOnAll) {
  const Hashes hashes = random_hashes(150'000, 1);  // enough for threads in two layers
  cpu_set_t all, one;
  sched_getaffinity(0, sizeof all, &all);
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  sched_setaffinity(0, sizeof one, &one);
  const std::string alone = built(hashes, 16).save();
  sched_setaffinity(0, sizeof all, &all);
  EXPECT_TRUE(built(hashes, 16).save() == alone);
}

constexpr size_t kChosen = 20'000;
constexpr unsigned kRowBits = 9;

Hashes chosen_where(const std::function<bool(uint64_t)>& wanted) {
  return made_by(kChosen, [&, random = std::mt19937_64(1)](uint64_t) mutable {
    uint64_t hash = random();
    while (!wanted(hash)) hash = random();
    return hash;
  });
}

Hashes in_one_bucket() {
  return made_by(kChosen, [](uint64_t i) { return i * kLayerInverse; });
}

// No key is lost, the rate is 2^-r or less, and each key costs at most 8 more bytes.
Health expect_unharmed(const Hashes& hashes) {
  const auto filter = built(hashes, kRowBits);
  EXPECT_EQ(count_yes(filter, Keys::of(hashes)), hashes.size());
  EXPECT_TRUE(std::ranges::all_of(hashes, [&](uint64_t hash) { return filter.may_contain(hash); }));
  const Shape usual = built(random_hashes(hashes.size(), 1), kRowBits).shape();
  EXPECT_EQ(filter.shape().blocks, usual.blocks);
  EXPECT_LE(filter.shape().stashed, hashes.size());

  const Hashes absent = random_hashes(1 << 20, 2);
  const Health health = filter.health();
  EXPECT_LE(health.rate, expected_rate(usual) * (1 + 1e-9));
  expect_hits_near(count_yes(filter, Keys::of(absent)), health.rate * absent.size());

  // One line in each layer, and a binary search.
  const double most_reads =
      2 + std::log(usual.blocks) / std::log(5) + std::bit_width(hashes.size());
  for (size_t i = 0; i < 1000; ++i) {
    EXPECT_LE(spec_of(Design::solved).bits_read(filter.storage().view(), hashes[i]).size(),
              most_reads);
  }
  const std::string saved = filter.save();
  EXPECT_EQ(count_yes(MappedFilter<KeyAsHash>(saved, seed_of(0)), Keys::of(hashes)), hashes.size());
  return health;
}

TEST(SolvedUnderChosenKeys, AllInOneBucket) {
  const Health health = expect_unharmed(in_one_bucket());
  EXPECT_TRUE(health.flooded && !health.degraded && !health.overfilled);
  EXPECT_EQ(health.fullest_block, 0);
  EXPECT_EQ(health.fullest_fill, 1);
}

TEST(SolvedUnderChosenKeys, AFewInOneBucket) {
  Hashes hashes = random_hashes(kChosen, 3);
  EXPECT_TRUE(expect_unharmed(hashes).ok());
  for (size_t i = 0; i < 300; ++i) hashes[i] = (hashes[i] >> 9) * kLayerInverse;
  EXPECT_TRUE(expect_unharmed(hashes).flooded);
}

TEST(SolvedUnderChosenKeys, AllInHalfOfEveryLayer) {
  const Health health = expect_unharmed(chosen_where([](uint64_t hash) {
    for (int layer = 0; layer < 5; ++layer) {
      hash *= solved::kLayerFactor;
      if (hash >> 63 != 0) return false;
    }
    return true;
  }));
  EXPECT_TRUE(health.flooded);
}

// Every row is then 0.
TEST(SolvedUnderChosenKeys, AllWithAFingerprintOfZero) {
  expect_unharmed(chosen_where([](uint64_t hash) {
    return solved::equation_of(solved::mix(hash), 0, Geometry(kRowBits)).fingerprint == 0;
  }));
}

// None can use one of the rows, so no variant solves a full bucket. One has no coefficients at all.
TEST(SolvedUnderChosenKeys, AllDependentInEveryVariant) {
  Hashes hashes = chosen_where([](uint64_t hash) {
    for (unsigned variant = 0; variant < solved::kVariants; ++variant) {
      if (solved::equation_of(solved::mix(hash), variant, Geometry(kRowBits)).coefficients >> 20 &
          1)
        return false;
    }
    return true;
  });
  hashes[0] = (solved::kMixOffset ^ solved::kMixOffset >> 32) * kLayerInverse;
  ASSERT_EQ(solved::mix(hashes[0]), 0);
  expect_unharmed(hashes);
}

// Stored and absent hashes are then related by sums, which a linear mix would carry into the rows.
TEST(Solved, KeepsItsRateUnderHashesInArithmeticProgression) {
  constexpr size_t kAbsent = 1 << 20;
  for (const uint64_t step :
       {uint64_t{1}, uint64_t{1} << 20, uint64_t{1} << 43, solved::kLayerFactor}) {
    const Hashes stored = made_by(kChosen, [&](uint64_t i) { return i * step; });
    const Hashes absent = made_by(kAbsent, [&](uint64_t i) { return (kChosen + i) * step; });
    for (const unsigned bits : {7, 12, 16, 32}) {
      SCOPED_TRACE(testing::Message() << step << " at " << bits);
      const auto filter = built(stored, bits);
      EXPECT_EQ(count_yes(filter, Keys::of(stored)), kChosen);
      expect_hits_near(count_yes(filter, Keys::of(absent)), kAbsent * filter.health().rate);
    }
  }
}

std::string with_checksum(std::string saved) {
  const size_t body = saved.size() - format::kChecksumBytes;
  bytes_of(format::checksum({saved.data(), body})).copy(&saved[body], 8);
  return saved;
}

TEST(Solved, RefusesADamagedStashEvenWithItsChecksumRight) {
  constexpr size_t kDesignAt = 10, kStashedAt = 72;
  const std::string saved = built(in_one_bucket(), kRowBits).save();
  const auto expect_refused = [&](size_t at, std::string_view bytes) {
    const std::string damaged = with_checksum(std::string(saved).replace(at, bytes.size(), bytes));
    std::istringstream stream(damaged);
    EXPECT_THROW(SealedFilter<KeyAsHash>::load(damaged, seed_of(0)), LoadError) << at;
    EXPECT_THROW(SealedFilter<KeyAsHash>::load(stream, seed_of(0)), LoadError) << at;
  };
  for (const uint64_t stashed : {uint64_t{0}, uint64_t{1}, kMostKeys, UINT64_MAX}) {
    expect_refused(kStashedAt, bytes_of(stashed));
  }
  expect_refused(saved.size() - 16, std::string(8, '\0'));  // the last entry is now the least
  expect_refused(kDesignAt, "\1");                          // `blocked` has no stash
}

}  // namespace
}  // namespace wilt
