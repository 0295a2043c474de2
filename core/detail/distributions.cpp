#include "wilt/core/detail/distributions.h"

#include <cmath>
#include <numbers>
#include <numeric>

namespace wilt {
namespace {

// std::lgamma writes to a global, so threads could not share it.
double log_factorial(double n) {
  int sign = 0;
  return lgamma_r(n + 1, &sign);
}

// Where a rising function reaches `value`, by bisection.
template <class Function>
double solve(Function function, double value, double low, double high) {
  constexpr int kHalvings = 60;  // more than a double has bits
  for (int i = 0; i < kHalvings; ++i) {
    const double middle = (low + high) / 2;
    if (function(middle) < value) {
      low = middle;
    } else {
      high = middle;
    }
  }
  return (low + high) / 2;
}

// The chance that Student's t is below sqrt(degrees) * tan(angle), which is a finite sum of powers
// of the cosine: Abramowitz and Stegun, 26.7.3 and 26.7.4.
double student_chance(double angle, uint64_t degrees) {
  const bool odd = degrees % 2 == 1;
  const double cosine = std::cos(angle);
  constexpr double kNegligible = 1e-30;
  double sum = 0, term = odd ? cosine : 1;
  for (uint64_t power = degrees % 2; power + 2 <= degrees && term > kNegligible; power += 2) {
    sum += term;
    term *= cosine * cosine * (power + 1) / (power + 2);
  }
  sum *= std::sin(angle);
  return 0.5 + (odd ? (angle + sum) / std::numbers::pi : sum / 2);
}

}  // namespace

double log_choose(double n, double k) {
  return log_factorial(n) - log_factorial(k) - log_factorial(n - k);
}

double poisson_chance(double mean, double count) {
  if (count == 0) return std::exp(-mean);
  return std::exp(count * std::log(mean) - mean - log_factorial(count));
}

Loads binomial_loads(double keys, double blocks) {
  if (blocks <= 1) return {keys, {1}};
  constexpr double kNegligible = 1e-25;
  const auto next_over_this = [=](double load) {
    return (keys - load) / (load + 1) / (blocks - 1);
  };
  Loads loads{std::floor(keys / blocks), {}};
  double share = 1;
  while (loads.first > 0 && share > kNegligible) share /= next_over_this(--loads.first);
  for (double load = loads.first; load <= keys / blocks || share > kNegligible; ++load) {
    loads.shares.push_back(share);
    share *= next_over_this(load);
  }
  const double total = std::accumulate(loads.shares.begin(), loads.shares.end(), 0.0);
  for (double& each : loads.shares) each /= total;
  return loads;
}

void Occupancy::add_probes(uint64_t count) {
  constexpr double kNegligible = 1e-60;
  const uint64_t bits = chances_.size() - 1;
  const double each = 1.0 / bits;
  for (; count > 0 && least_ < bits; --count) {
    if (most_ < bits) ++most_;
    for (uint64_t set = most_; set > least_; --set) {
      chances_[set] = (chances_[set] * set + chances_[set - 1] * (bits - set + 1)) * each;
    }
    chances_[least_] *= least_ * each;
    while (chances_[least_] < kNegligible) chances_[least_++] = 0;
    while (chances_[most_] < kNegligible) chances_[most_--] = 0;
  }
}

double normal_quantile(double chance) {
  constexpr double kFarthest = 40;  // the tail beyond is less than any double
  const auto below = [](double x) { return std::erfc(-x / std::numbers::sqrt2) / 2; };
  return solve(below, chance, -kFarthest, kFarthest);
}

double student_quantile(double chance, uint64_t degrees) {
  constexpr double kRightAngle = std::numbers::pi / 2;
  const auto below = [=](double angle) { return student_chance(angle, degrees); };
  return std::sqrt(degrees) * std::tan(solve(below, chance, -kRightAngle, kRightAngle));
}

}  // namespace wilt
