// Sizing and health(), against mathematics and against many seeded filters.
#include <cmath>

#include "wilt/tests/core/common.h"

namespace wilt {
namespace {

TEST(Sizing, ClassicInTheLimitIsBloomsFormula) {
  for (int power = 1; power <= 20; ++power) {
    for (unsigned probes = 1; probes <= 16; ++probes) {
      const double rate = std::ldexp(1, -power);
      const double exact = -1.0 * probes / std::log1p(-std::pow(rate, 1.0 / probes));
      EXPECT_NEAR(cost_of_rate(rate, {Design::classic, {}, probes}).bits_per_key, exact, 0.002);
    }
  }
  EXPECT_EQ(cost_of_rate(0.01, {Design::classic}).probes, 7);
}

TEST(Sizing, MeetsEveryRateAtEveryCapacityWithNoBlockToSpare) {
  for (const Design design : {Design::classic, Design::blocked}) {
    for (const uint64_t capacity : {1ULL, 7ULL, 1000ULL, 123'456ULL, 5'000'000'000ULL}) {
      for (const double rate : {0.5, 0.1, 1e-3, 1e-6, 1e-9}) {
        Shape shape = shape_for_rate(capacity, rate, {design});
        EXPECT_LE(expected_rate(shape), rate);
        shape.blocks -= 1 + shape.blocks / 1000;
        EXPECT_TRUE(shape.blocks == 0 || expected_rate(shape) > rate);
      }
    }
  }
}

TEST(Sizing, RefusesWhatCannotBeMet) {
  for (const Design design : all_designs()) {
    for (const uint64_t capacity : {uint64_t{0}, kMostKeys, UINT64_MAX}) {
      EXPECT_THROW(shape_for_rate(capacity, 1e-6, {design}), std::invalid_argument);
    }
    for (const double rate : {0.0, -1.0, 1.0, 1e-300, std::nan("")}) {
      EXPECT_THROW(shape_for_rate(100, rate, {design}), std::invalid_argument);
    }
    EXPECT_THROW(shape_for_rate(100'000'000'000, 1e-9, {design}), std::invalid_argument);
    EXPECT_THROW(shape_for_rate(100, 0.01, {design, 768}), std::invalid_argument);
    EXPECT_THROW(shape_for_rate(100, 0.01, {design, {}, 0}), std::invalid_argument);
    EXPECT_THROW(shape_for_bits(100, 0, {design}), std::invalid_argument);
  }
}

// The mean over 200 filters may pass the promise by at most four of its standard errors.
TEST(Sizing, EveryDesignKeepsItsPromiseFromOneKeyUp) {
  constexpr int kFilters = 200;
  for (const Design design : all_designs()) {
    for (const uint64_t capacity : {1, 6, 50, 105, 333, 1500}) {
      for (const double rate : {0.5, 0.02, 0.001}) {
        const Shape shape = shape_for_rate(capacity, rate, {design});
        const auto stored = counters(0, capacity), absent = counters(capacity, 500 + 20 / rate);
        double sum = 0, squares = 0;
        for (int trial = 0; trial < kFilters; ++trial) {
          const auto filter = filled<Aes>(shape, seed_of(trial), Keys::of(stored));
          ASSERT_EQ(count_yes(filter, Keys::of(stored)), capacity);
          const double share = count_yes(filter, Keys::of(absent)) / rate / absent.size();
          sum += share / kFilters;
          squares += share * share / kFilters;
        }
        EXPECT_LE(sum, 1 + 4 * std::sqrt((squares - sum * sum) / kFilters))
            << name_of(design) << ", " << capacity << " keys at " << rate;
      }
    }
  }
}

TEST(Health, FlagsOneFloodedBlockAmongAMillionKeys) {
  for (const Design design : {Design::blocked, Design::split_block}) {
    Filter<Aes> filter(1'000'000, 0.01, {design}, seed_of(1));
    filter.insert(Keys::of(counters(0, 999'850)));
    EXPECT_TRUE(filter.health().ok());
    const Aes hash(filter.seed());
    for (uint64_t key = 1 << 20, chosen = 0; chosen < 150; ++key) {
      if (spec_of(design).place(filter.storage().view(), hash(bytes_of(key))).block != 1234)
        continue;
      filter.insert(bytes_of(key));
      ++chosen;
    }
    const Health health = filter.health();
    EXPECT_TRUE(health.flooded && !health.overfilled);
    EXPECT_EQ(health.fullest_block, 1234);
  }
}

TEST(Health, TellsOverfillingFromFloodingAndCountsTheKeys) {
  for (const Design design : all_designs()) {
    SCOPED_TRACE(name_of(design));
    const Shape shape = shape_for_rate(50'000, 0.01, {design});
    for (const size_t keys : {0, 25'000, 50'000, 60'000}) {
      const Health health = filled(shape, seed_of(keys), Keys::of(counters(0, keys))).health();
      EXPECT_FALSE(health.flooded);
      EXPECT_EQ(health.overfilled, keys > shape.capacity);
      EXPECT_NEAR(health.keys, keys, 0.02 * keys);
      EXPECT_TRUE(keys != shape.capacity || std::abs(health.rate - 0.01) < 0.001) << health.rate;
    }
    const Health saturated =
        filled(shape_for_rate(1, 0.5, {design}), seed_of(1), Keys::of(counters(0, 9999))).health();
    EXPECT_TRUE(saturated.overfilled && std::isfinite(saturated.keys));
  }
}

TEST(Health, RaisesFalseAlarmsNoMoreOftenThanStated) {
  constexpr double kLevel = 0.1;  // loose enough to observe
  constexpr int kFilters = 200;
  for (const Design design : all_designs()) {
    for (const uint64_t capacity : {3, 200, 5000}) {
      const auto keys = counters(0, capacity);
      const Shape shape = shape_for_rate(capacity, 0.01, {design});
      int alarms = 0;
      for (int trial = 0; trial < kFilters; ++trial) {
        alarms += !filled<Aes>(shape, seed_of(trial), Keys::of(keys)).health(kLevel).ok();
      }
      EXPECT_LE(alarms, kLevel * kFilters) << name_of(design) << ", " << capacity;
    }
  }
}

}  // namespace
}  // namespace wilt
