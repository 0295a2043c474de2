// What is learnt from a filter's answers is of no use after clear(), or in the next build.
#include <cmath>

#include "wilt/tests/core/common.h"

namespace wilt {
namespace {

constexpr uint64_t kCapacity = 2000;
constexpr double kRate = 0.01;

// Each round empties the filter, and fills it to capacity: half with the keys that it last said yes
// to, and half with new ones. Returns each round's rate.
template <class Empty>
std::vector<double> rates_under_reuse(Filter<Aes> filter, Empty empty) {
  constexpr int kRounds = 50;
  constexpr size_t kLookups = kCapacity / kRate / 2;
  std::vector<double> rates;
  std::vector<uint64_t> learnt;
  std::vector<uint8_t> answers(kLookups);
  for (uint64_t round = 0; round < kRounds; ++round) {
    empty(filter);
    filter.insert(learnt);
    filter.insert(counters(round << 32, kCapacity - learnt.size()));
    const auto absent = counters((round << 32) + kCapacity, kLookups);
    filter.may_contain(absent, answers);
    learnt.clear();
    for (size_t i = 0; i < kLookups; ++i) {
      if (answers[i] != 0) learnt.push_back(absent[i]);
    }
    rates.push_back(1.0 * learnt.size() / kLookups);
    learnt.resize(std::min(learnt.size(), kCapacity / 2));
  }
  return rates;
}

double mean_of(const std::vector<double>& rates) {
  return std::accumulate(rates.begin(), rates.end(), 0.0) / rates.size();
}

// The mean may pass the promise by at most four of its standard errors.
bool keeps_promise(const std::vector<double>& rates) {
  const double mean = mean_of(rates);
  double squares = 0;
  for (const double rate : rates) squares += (rate - mean) * (rate - mean);
  return mean <= kRate + 4 * std::sqrt(squares) / rates.size();
}

TEST(Salt, FiftyRoundsOfReusingFalsePositivesLeaveTheRateAsPromised) {
  for (const Design design : designs_that_take_keys()) {
    const Filter<Aes> filter(kCapacity, kRate, {design}, seed_of(1));
    const auto rates = rates_under_reuse(filter, [](Filter<Aes>& full) { full.clear(); });
    EXPECT_TRUE(keeps_promise(rates) && mean_of(rates) < 1.1 * kRate) << name_of(design);
  }
}

TEST(Salt, SoDoTheyIfTheFilterIsSavedAndLoadedBetweenThem) {
  const auto reload_and_clear = [](Filter<Aes>& full) {
    full = Filter<Aes>::load(full.save(), full.seed());
    full.clear();
  };
  EXPECT_TRUE(
      keeps_promise(rates_under_reuse({kCapacity, kRate, {}, seed_of(1)}, reload_and_clear)));
}

TEST(Salt, TheSameAdversaryWinsIfOneSeedServesFilterAfterFilter) {
  const auto replace = [](Filter<Aes>& full) { full = Filter<Aes>(full.shape(), full.seed()); };
  const auto rates = rates_under_reuse({kCapacity, kRate, {}, seed_of(1)}, replace);
  EXPECT_FALSE(keeps_promise(rates));
  EXPECT_GT(rates.back(), 3 * kRate);
}

TEST(Salt, TravelsWithTheShapeAndTheFile) {
  Filter filter(100, 1e-6, {}, seed_of(1));
  Filter uncleared = filter;
  filter.clear();
  filter.insert("ada");
  EXPECT_TRUE(Filter<>::load(filter.save(), seed_of(1)).may_contain("ada"));
  Filter alike(filter.shape(), filter.seed());
  alike.merge(filter);
  EXPECT_TRUE(alike.may_contain("ada"));

  EXPECT_THROW(uncleared.merge(filter), std::invalid_argument);
  EXPECT_THROW(filter.merge(uncleared), std::invalid_argument);
  uncleared.clear();
  uncleared.merge(filter);
  EXPECT_TRUE(uncleared.may_contain("ada"));
}

struct UnassignableHash {
  static constexpr std::string_view name = "unassignable";
  explicit UnassignableHash(const Seed& seed) : hash(seed) {}
  uint64_t operator()(Key key) const { return hash(key); }
  const SipHash hash;
};

TEST(Salt, ReachesAUsersOwnHashAsAnotherSeed) {
  Filter<UnassignableHash> own(100, 0.01, {}, seed_of(1));
  Filter usual(100, 0.01, {}, seed_of(1));
  own.clear();
  usual.clear();
  own.insert("ada");
  usual.insert("ada");
  const auto bytes = own.storage().bytes();
  EXPECT_TRUE(std::equal(bytes.begin(), bytes.end(), usual.storage().bytes().begin()));
}

TEST(Salt, OneBuildsFalsePositivesAreOrdinaryKeysToTheNext) {
  const auto stored = counters(0, kCapacity), absent = counters(kCapacity, 200'000);
  for (const Design design : all_designs()) {
    if (!is_built_once(design)) continue;
    Builder<Aes> builder(seed_of(1));
    builder.add(stored);
    std::vector<uint64_t> learnt;
    for (int build = 0; build < 4; ++build) {
      const SealedFilter filter = builder.build(kRate, design);
      // About 20 of 2,000 are expected, and 50 has a chance of 10^-8.
      EXPECT_LT(count_yes(filter, Keys::of(learnt)), 50) << name_of(design);
      const auto loaded = SealedFilter<Aes>::load(filter.save(), seed_of(1));
      EXPECT_EQ(count_yes(loaded, Keys::of(stored)), kCapacity);
      EXPECT_EQ(filled<Aes>(filter.shape(), seed_of(1), Keys::of(stored)).save(), filter.save());
      learnt.clear();
      for (const uint64_t key : absent) {
        if (filter.may_contain(key)) learnt.push_back(key);
      }
      EXPECT_GT(learnt.size(), 1000);
    }
  }
}

}  // namespace
}  // namespace wilt
