// The distributions, against closed forms and published tables.
#include "wilt/core/detail/distributions.h"

#include <cmath>
#include <numbers>

#include <gtest/gtest.h>

namespace wilt {
namespace {

TEST(Distributions, CountsAndChancesEqualTheirClosedForms) {
  EXPECT_NEAR(std::exp(log_choose(52, 5)), 2'598'960, 1e-6);
  EXPECT_EQ(log_choose(7, 0), 0);
  EXPECT_NEAR(poisson_chance(2, 3), std::exp(-2) * 8 / 6, 1e-15);
  EXPECT_EQ(poisson_chance(0, 0), 1);
  EXPECT_EQ(poisson_chance(0, 1), 0);
  const Loads loads = binomial_loads(10, 4);
  for (int load = 0; load <= 10; ++load) {
    const double exact = std::exp(log_choose(10, load)) * std::pow(3, 10 - load) / std::pow(4, 10);
    EXPECT_NEAR(loads.mean_of([&](double each) { return each == load; }), exact, 1e-14);
  }
}

TEST(Distributions, OccupancyHasTheKnownChancesAndMean) {
  Occupancy small(4);
  small.add_probes(3);
  EXPECT_DOUBLE_EQ(small.chance_of(1), 4.0 / 64);
  EXPECT_DOUBLE_EQ(small.chance_of(3), 24.0 / 64);
  Occupancy large(512);
  large.add_probes(700);
  double mean = 0;
  for (int set = 0; set <= 512; ++set) mean += set * large.chance_of(set);
  EXPECT_NEAR(mean, 512 * (1 - std::pow(511.0 / 512, 700)), 1e-9);
}

TEST(Distributions, QuantilesEqualTheTables) {
  EXPECT_NEAR(normal_quantile(0.975), 1.959964, 1e-6);
  EXPECT_NEAR(normal_quantile(1e-9), -5.997807, 1e-6);
  EXPECT_NEAR(student_quantile(0.975, 1), std::tan(0.475 * std::numbers::pi), 1e-10);
  EXPECT_NEAR(student_quantile(0.975, 2), 0.95 / std::sqrt(2 * 0.975 * 0.025), 1e-10);
  EXPECT_NEAR(student_quantile(0.975, 7), 2.364624, 1e-6);
  EXPECT_NEAR(student_quantile(0.005, 10), -3.169273, 1e-6);
  EXPECT_NEAR(student_quantile(0.975, 30), 2.042272, 1e-6);
  EXPECT_NEAR(student_quantile(0.975, 100'001), normal_quantile(0.975), 3e-5);
}

}  // namespace
}  // namespace wilt
