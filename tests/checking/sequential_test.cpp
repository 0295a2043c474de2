// The rate tests on simulated filters, whose true rates are known.
#include "wilt/checking/statistics/sequential.h"

#include <random>

#include <gtest/gtest.h>

namespace wilt {
namespace {

constexpr double kPromise = 0.01;
constexpr int kRuns = 1000;
// Loose enough that false alarms can be counted.
constexpr double kLooseAlpha = 0.1;

using Engine = std::mt19937_64;
using Spread = double (*)(Engine&);  // an instance's rate, over the mean

double equal(Engine&) { return 1; }
double skewed(Engine& engine) { return std::exponential_distribution()(engine); }
double rarely_bad(Engine& engine) { return engine() % 40 == 0 ? 40 : 0; }

// How many of kRuns tests end in `verdict`.
int count(Decision verdict, decltype(&judge_mean) judge, RateTest test, double mean,
          Spread spread) {
  Engine engine(1);
  int found = 0;
  for (int run = 0; run < kRuns; ++run) {
    const RateResult result = judge(test, [&](uint64_t queries) {
      return HitCount{std::binomial_distribution<uint64_t>(queries, mean * spread(engine))(engine),
                      queries};
    });
    found += result.decision == verdict ? 1 : 0;
  }
  return found;
}

TEST(RateTest, AtTheMarginOneInstanceRaisesFalseAlarmsWithinAlpha) {
  const RateTest test{.promise = kPromise, .alpha = kLooseAlpha, .least_queries = 200'000};
  const int alarms = count(Decision::broken, judge_instance, test, kMargin * kPromise, equal);
  EXPECT_LE(alarms, kLooseAlpha * kRuns);
  EXPECT_GT(alarms, 0);
}

TEST(RateTest, AtTheMarginTheMeanRaisesFalseAlarmsWithinAlphaForAnySpread) {
  const RateTest test{
      .promise = kPromise, .alpha = kLooseAlpha, .least_instances = 300, .most_instances = 300};
  for (const Spread spread : {equal, skewed, rarely_bad}) {
    const int alarms = count(Decision::broken, judge_mean, test, kMargin * kPromise, spread);
    EXPECT_LE(alarms, kLooseAlpha * kRuns);
    EXPECT_GT(alarms, 0);
  }
}

TEST(RateTest, TwiceThePromiseIsCaughtIn99RunsOf100) {
  const RateTest test{.promise = kPromise, .alpha = 1e-10};
  EXPECT_GE(count(Decision::broken, judge_instance, test, 2 * kPromise, equal), 0.99 * kRuns);
  for (const Spread spread : {equal, skewed}) {
    EXPECT_GE(count(Decision::broken, judge_mean, test, 2 * kPromise, spread), 0.99 * kRuns);
  }
}

TEST(RateTest, AKeptPromisePasses) {
  const RateTest test{.promise = kPromise, .alpha = 1e-10};
  EXPECT_EQ(count(Decision::kept, judge_instance, test, kPromise, equal), kRuns);
  EXPECT_EQ(count(Decision::kept, judge_mean, test, kPromise, skewed), kRuns);
}

TEST(RateTest, CheapQueriesCatchASmallExcessAndAreSparedOnASoundFilter) {
  const RateTest test{.promise = kPromise, .alpha = 1e-10, .cheap_queries = 300'000};
  EXPECT_GE(count(Decision::broken, judge_instance, test, 1.5 * kPromise, equal), 0.99 * kRuns);
  const RateResult sound = judge_instance(test, [](uint64_t queries) {
    return HitCount{static_cast<uint64_t>(queries * kPromise), queries};
  });
  EXPECT_EQ(sound.decision, Decision::kept);
  EXPECT_LT(sound.count.queries, test.cheap_queries / 10);
}

TEST(RateTest, TooFewQueriesNeverPass) {
  const RateTest test{.promise = 1e-6, .alpha = 1e-10, .most_queries = 100'000};
  for (const auto judge : {judge_instance, judge_mean}) {
    EXPECT_EQ(count(Decision::undecided, judge, test, 0, equal), kRuns);
  }
}

}  // namespace
}  // namespace wilt
