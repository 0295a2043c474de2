#include "wilt/checking/statistics/sequential.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>

#include "wilt/base/text.h"

namespace wilt {
namespace {

// A stake spread evenly over several ways to bet, so that the best one need not be known.
template <size_t N>
struct Stake {
  std::array<double, N> logs{};

  bool grew(double factor) const {
    double sum = 0;
    for (const double log : logs) sum += std::exp(log);
    return sum / N >= factor;
  }
};

// The log of how much likelier `sample` is at rate `a` than at rate `b`.
double evidence(Sample sample, double a, double b) {
  const auto misses = static_cast<double>(sample.queries - sample.hits);
  return sample.hits * std::log(a / b) + misses * (std::log1p(-a) - std::log1p(-b));
}

struct Bounds {
  explicit Bounds(double promise)
      : allowed(std::max(kMargin * promise, 1e-300)),
        caught(std::min(kCaughtAt / kMargin * allowed, (1 + allowed) / 2)) {}

  double allowed, caught;
};

// The rates are fixed in advance, so the tests need a promise that a rate can exceed.
RateResult unbreakable(const RateTest& test, Sample sample) {
  return {Verdict::kept, test.promise, sample.hits, sample.queries, 1};
}

uint64_t queries_for(double hits, double rate, uint64_t most) {
  return static_cast<uint64_t>(std::clamp(std::ceil(hits / rate), 1.0, static_cast<double>(most)));
}

}  // namespace

std::string RateResult::summary() const {
  return fmt::format("{} against a promise of {}", percent(rate()), percent(promise));
}

bool is_concentrated(Setting setting) {
  return setting.capacity >= 50'000 && setting.capacity * setting.rate >= 1;
}

RateResult judge_instance(const RateTest& test, const std::function<Sample(uint64_t)>& ask) {
  const Bounds bounds(test.promise);
  if (bounds.allowed >= 1) return unbreakable(test, ask(1000));
  constexpr std::array kExcesses = {1.05, 1.12, 1.3, 1.6, 3.0, 30.0};
  const uint64_t step = std::max(queries_for(1, bounds.allowed, 1 << 20), uint64_t{1024});

  RateResult result{.promise = test.promise, .instances = 1};
  bool cleared = false;
  while (result.queries < test.most_queries) {
    const Sample sample = ask(step);
    if (sample.queries == 0) break;
    const Sample all{result.hits += sample.hits, result.queries += sample.queries};

    Stake<kExcesses.size()> against;
    for (size_t i = 0; i < kExcesses.size(); ++i) {
      const double rate = std::min(kExcesses[i] * bounds.allowed, (9 + bounds.allowed) / 10);
      against.logs[i] = evidence(all, rate, bounds.allowed);
    }
    if (against.grew(1 / test.alpha)) {
      result.verdict = Verdict::broken;
      return result;
    }
    cleared |= evidence(all, bounds.allowed, bounds.caught) >= -std::log(kMissChance);
    if (cleared && result.queries >= test.least_queries) break;
  }
  if (cleared) result.verdict = Verdict::kept;
  return result;
}

RateResult judge_mean(const RateTest& test, const std::function<Sample(uint64_t)>& ask) {
  const Bounds bounds(test.promise);
  if (bounds.allowed >= 1) return unbreakable(test, ask(1000));
  // Small shares of the stake survive many sound instances, to win on a rare bad one.
  constexpr std::array kShares = {0.003, 0.02, 0.1, 0.3, 0.6, 0.9};
  // No sample can rule out that some rarer instance is bad enough to raise the mean. The pass
  // therefore speaks of the mean with each instance counted as at most kClip times `caught`.
  constexpr double kClip = 5;
  constexpr double kClearingShare = 0.95 / (kClip - 1);
  const uint64_t each = std::max(queries_for(1.5, bounds.allowed, test.most_queries / 100 + 1),
                                 test.least_queries / 100 + 1);

  RateResult result{.promise = test.promise};
  Stake<kShares.size()> against;
  Stake<1> clearing;
  bool cleared = false;
  while (result.queries < test.most_queries && result.instances < test.most_instances) {
    const Sample sample = ask(each);
    ++result.instances;
    if (sample.queries == 0) continue;
    result.hits += sample.hits;
    result.queries += sample.queries;
    const double rate = static_cast<double>(sample.hits) / sample.queries;

    for (size_t i = 0; i < kShares.size(); ++i) {
      against.logs[i] += std::log1p(kShares[i] * (rate / bounds.allowed - 1));
    }
    if (against.grew(1 / test.alpha)) {
      result.verdict = Verdict::broken;
      return result;
    }
    // With too few queries for the clip to admit a hit, an absence of hits would prove nothing.
    if (sample.queries * bounds.caught * kClip >= 4) {
      clearing.logs[0] += std::log1p(kClearingShare * (1 - std::min(rate / bounds.caught, kClip)));
    }
    cleared |= clearing.grew(1 / kMissChance);
    const bool suspect = result.rate() > bounds.allowed;
    if (cleared && !suspect && result.instances >= test.least_instances) break;
  }
  if (cleared && result.rate() < bounds.caught) result.verdict = Verdict::kept;
  return result;
}

}  // namespace wilt
