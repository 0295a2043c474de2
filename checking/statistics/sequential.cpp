#include "wilt/checking/statistics/sequential.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "wilt/base/text.h"

namespace wilt {
namespace {

// A mixture of likelihood ratios, one for each alternative, so that the best need not be known.
template <size_t N>
struct Mixture {
  std::array<double, N> logs{};

  bool reaches(double bound) const {
    double sum = 0;
    for (const double log : logs) sum += std::exp(log);
    return sum / N >= bound;
  }
};

// The log of how much likelier `count` is at rate `a` than at rate `b`.
double log_likelihood_ratio(HitCount count, double a, double b) {
  const auto misses = static_cast<double>(count.queries - count.hits);
  return count.hits * std::log(a / b) + misses * (std::log1p(-a) - std::log1p(-b));
}

// The two hypotheses. A promise of 0 is lifted so that it has a logarithm.
struct Rates {
  explicit Rates(double promise)
      : allowed(std::max(kMargin * promise, 1e-300)),
        caught(std::min(kCaughtAt / kMargin * allowed, (1 + allowed) / 2)) {}

  double allowed, caught;
};

// No rate can exceed such a promise by the margin, so it is only measured.
RateResult unbreakable(const RateTest& test, const Ask& ask) {
  constexpr uint64_t kQueries = 1000;
  return {Decision::undecided, test.promise, ask(kQueries), 1};
}

uint64_t queries_for(double hits, double rate, uint64_t most) {
  return static_cast<uint64_t>(std::clamp(std::ceil(hits / rate), 1.0, static_cast<double>(most)));
}

}  // namespace

std::string RateResult::summary() const {
  constexpr double kLeastInPercent = 1e-5;  // so that both figures have one unit
  if (promise < kLeastInPercent)
    return fmt::format("{:.3g} against a promise of {:.3g}", rate(), promise);
  return fmt::format("{} against a promise of {}", percent(rate()), percent(promise));
}

bool is_concentrated(Setting setting) {
  return setting.capacity >= kConcentratedCapacity && setting.capacity * setting.rate >= 1;
}

RateResult judge_instance(const RateTest& test, const Ask& ask) {
  const Rates rates(test.promise);
  if (!can_be_broken(test.promise)) return unbreakable(test, ask);
  // The alternatives, as multiples of the allowed rate. None goes over nine tenths of the way to 1.
  constexpr std::array kExcesses = {1.05, 1.12, 1.3, 1.6, 3.0, 30.0};
  const double highest = (9 + rates.allowed) / 10;
  // A look for each expected hit, in steps that hide the cost of a call and fit in memory.
  constexpr uint64_t kLeastStep = 1024, kMostStep = 1 << 20;
  const uint64_t step = std::max(queries_for(1, rates.allowed, kMostStep), kLeastStep);

  RateResult result{.promise = test.promise, .instances = 1};
  bool cleared = false, sharpened = false;
  while (result.count.queries < test.most_queries) {
    const HitCount more = ask(step);
    if (more.queries == 0) break;
    result.count += more;

    Mixture<kExcesses.size()> against;
    for (size_t i = 0; i < kExcesses.size(); ++i) {
      const double rate = std::min(kExcesses[i] * rates.allowed, highest);
      against.logs[i] = log_likelihood_ratio(result.count, rate, rates.allowed);
    }
    if (against.reaches(1 / test.alpha)) {
      result.decision = Decision::broken;
      return result;
    }
    const auto rules_out = [&](double high, double low) {
      return log_likelihood_ratio(result.count, low, high) >= -std::log(kMissChance);
    };
    cleared |= rules_out(rates.caught, rates.allowed);
    sharpened |= result.count.queries >= test.cheap_queries ||
                 rules_out(std::min(kSharpenedTo * test.promise, highest), test.promise);
    if (cleared && sharpened && result.count.queries >= test.least_queries) break;
  }
  if (cleared) result.decision = Decision::kept;
  return result;
}

// Each instance multiplies a martingale by 1 + weight * (its rate / the hypothesis - 1).
RateResult judge_mean(const RateTest& test, const Ask& ask) {
  const Rates rates(test.promise);
  if (!can_be_broken(test.promise)) return unbreakable(test, ask);
  // Small weights survive many sound instances, to gain on a rare bad one.
  constexpr std::array kWeights = {0.003, 0.02, 0.1, 0.3, 0.6, 0.9};
  // No sample can rule out that some rarer instance is bad enough to raise the mean. The pass
  // therefore speaks of the mean with each instance counted as at most kClip times `caught`.
  constexpr double kClip = 5;
  constexpr double kClearingWeight = 0.95 / (kClip - 1);  // nearly the most that stays positive
  // Queries are spread over at least this many instances, with a hit or two expected from each.
  constexpr uint64_t kSpread = 100;
  constexpr double kHitsEach = 1.5;
  const uint64_t each =
      std::max(queries_for(kHitsEach, rates.allowed, test.most_queries / kSpread + 1),
               test.cheap_queries / kSpread + 1);

  RateResult result{.promise = test.promise};
  Mixture<kWeights.size()> against;
  Mixture<1> clearing;
  bool cleared = false;
  while (result.count.queries < test.most_queries && result.instances < test.most_instances) {
    const HitCount one = ask(each);
    ++result.instances;
    if (one.queries == 0) continue;
    result.count += one;

    for (size_t i = 0; i < kWeights.size(); ++i) {
      against.logs[i] += std::log1p(kWeights[i] * (one.rate() / rates.allowed - 1));
    }
    if (against.reaches(1 / test.alpha)) {
      result.decision = Decision::broken;
      return result;
    }
    // With too few queries for the clip to admit a few hits, their absence would prove nothing.
    constexpr double kHitsUnderClip = 4;
    if (one.queries * rates.caught * kClip >= kHitsUnderClip) {
      const double clipped = std::min(one.rate() / rates.caught, kClip);
      clearing.logs[0] += std::log1p(kClearingWeight * (1 - clipped));
    }
    cleared |= clearing.reaches(1 / kMissChance);
    const bool suspect = result.rate() > rates.allowed;
    if (cleared && !suspect && result.instances >= test.least_instances) break;
  }
  if (cleared && result.rate() < rates.caught) result.decision = Decision::kept;
  return result;
}

}  // namespace wilt
