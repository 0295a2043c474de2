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
      EXPECT_TRUE(keys != shape.capacity || std::abs(health.rate - expected_rate(shape)) < 0.001)
          << health.rate;
    }
    const Health saturated =
        filled(shape_for_rate(1, 0.5, {design}), seed_of(1), Keys::of(counters(0, 9999))).health();
    EXPECT_TRUE(saturated.overfilled && std::isfinite(saturated.keys));
  }
}

double measured_rate(const FilterBase<KeyAsHash>& filter) {
  constexpr size_t kLookups = 1 << 20;
  std::vector<uint64_t> hashes(kLookups);
  Aes(seed_of(9))(Keys::of(counters(0, kLookups)), hashes.data());
  return 1.0 * count_yes(filter, Keys::of(hashes)) / kLookups;
}

// A filter of its capacity of hashes, all of which `wanted` let through.
template <class Wanted>
FilterBase<KeyAsHash> filled_with_chosen(const Shape& shape, Wanted wanted) {
  std::vector<uint64_t> hashes;
  const Aes hash(seed_of(1));
  for (uint64_t key = 0; hashes.size() < shape.capacity; ++key) {
    if (wanted(hash(bytes_of(key)))) hashes.push_back(hash(bytes_of(key)));
  }
  return filled<KeyAsHash>(shape, seed_of(0), Keys::of(hashes));
}

void expect_degraded(const FilterBase<KeyAsHash>& filter, double promise) {
  const Health health = filter.health();
  const double measured = measured_rate(filter);
  EXPECT_GT(measured, 1.25 * promise);
  EXPECT_TRUE(health.degraded && !health.ok());
  EXPECT_NEAR(health.rate, measured, 0.03 * measured + 4 * std::sqrt(measured / (1 << 20)));
}

// No block stands out, and fewer bits are set than ordinary keys would set.
TEST(Health, NoticesKeysSpreadEvenlyOverSomeOfTheBlocks) {
  for (const Design design : all_designs()) {
    for (const double rate : {0.01, 0.0001}) {
      for (const double share : {0.5, 0.7}) {
        const Shape shape = shape_for_rate(100'000, rate, {design});
        if (!shape.has_blocks() || design == Design::solved) continue;  // whose rate cannot rise
        SCOPED_TRACE(testing::Message() << name_of(design) << " at " << rate << " in " << share);
        std::vector<unsigned> room(share * shape.blocks,
                                   1 + shape.capacity / (share * shape.blocks - 1));
        const auto wanted = [&](uint64_t hash) {
          for (const unsigned choice : {0, 1, 2}) {
            if (candidate(hash, choice, shape.blocks) >= room.size()) return false;
          }
          unsigned& left = room[candidate(hash, 0, shape.blocks)];
          if (left == 0) return false;
          --left;
          return true;
        };
        expect_degraded(filled_with_chosen(shape, wanted), rate);
      }
    }
  }
}

// The low ranks close half of the blocks at once, which turns the lookups onto the other half.
TEST(Health, WeighsEachBlockByTheLookupsThatItGets) {
  for (const Design design : {Design::threshold, Design::threshold3, Design::packed}) {
    SCOPED_TRACE(name_of(design));
    const Shape shape = shape_for_rate(20'000, 0.01, {design});
    const auto wanted = [&](uint64_t hash) {
      const bool closes_early = candidate(hash, 0, shape.blocks) < shape.blocks / 2;
      return closes_early && rank_of(hash) < 32;
    };
    const auto filter = filled_with_chosen(shape, wanted);
    const double measured = measured_rate(filter);
    EXPECT_NEAR(filter.health().rate, measured, 0.05 * measured);
  }
}

// Too few bits are added for `overfilled`, which allows for every probe of a key being fresh.
TEST(Health, NoticesClassicKeysChosenToSetFreshBits) {
  const Shape shape = shape_for_rate(1000, 0.01, {Design::classic});
  Storage trial(shape);
  const auto wanted = [&](uint64_t hash) {
    unsigned fresh = 0;
    for (const uint64_t bit : spec_of(shape.design).bits_read(trial.view(), hash)) {
      fresh += (trial.bytes()[bit / 8] >> bit % 8 & 1) == 0;
    }
    if (fresh < 5) return false;
    trial.insert(hash);
    return true;
  };
  expect_degraded(filled_with_chosen(shape, wanted), 0.01);
}

TEST(Health, RefusesALevelThatIsNoProbability) {
  for (const double level : {-1.0, 0.0, 1.0, 2.0, std::nan("")}) {
    EXPECT_THROW(Filter(10, 0.01).health(level), std::invalid_argument);
  }
}

// With many blocks chance allows little, so an error in a design's model would show.
TEST(Health, PassesLargeOrdinaryFiltersOfAnyLoad) {
  for (const Design design : all_designs()) {
    for (const double bits_per_key : {3, 10, 24, 100}) {
      const Shape shape = shape_for_bits(2'000'000 / bits_per_key, bits_per_key, {design});
      EXPECT_TRUE(
          filled<Aes>(shape, seed_of(1), Keys::of(counters(0, shape.capacity))).health().ok())
          << name_of(design) << ", " << bits_per_key;
    }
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
