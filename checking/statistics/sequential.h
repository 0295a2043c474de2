// Sequential tests of whether a rate exceeds its promise.
//
// Each test keeps a likelihood ratio, or a martingale like one, against the hypothesis that the
// promise is kept. If it is kept, then by Ville's inequality the ratio ever reaches 1/alpha with
// probability at most alpha, however often one looks. A second ratio is kept against the hypothesis
// of twice the promise, and a pass needs that one to reach 1/kMissChance.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "wilt/targets/target.h"

namespace wilt {

// A rate fails when it is shown to exceed the promise by this factor, which admits the usual
// approximations in sizing.
inline constexpr double kMargin = 1.25;

// A filter at kCaughtAt times its promise passes with probability at most kMissChance.
inline constexpr double kCaughtAt = 2;
inline constexpr double kMissChance = 0.01;

// Where queries are cheap, a test goes on until it has ruled out this smaller excess in the same
// way.
inline constexpr double kSharpenedTo = 1.35;

// How many absent keys were asked, and how many of them answered yes.
struct HitCount {
  uint64_t hits = 0, queries = 0;

  double rate() const { return queries == 0 ? 0 : static_cast<double>(hits) / queries; }
  void operator+=(HitCount more) {
    hits += more.hits;
    queries += more.queries;
  }
};

// Whether any rate can exceed the promise by the margin. If not, no test reaches a decision.
inline bool can_be_broken(double promise) { return kMargin * promise < 1; }

// What a test found of the promise.
enum class Decision { kept, broken, undecided };

struct RateResult {
  Decision decision = Decision::undecided;
  double promise = 0;
  HitCount count;
  uint64_t instances = 0;

  double rate() const { return count.rate(); }
  std::string summary() const;  // "1.02% against a promise of 1%"
};

struct RateTest {
  double promise;
  double alpha;
  uint64_t least_queries = 0;  // more than the power needs, to measure the rate well
  uint64_t cheap_queries = 0;  // the most that are spent on ruling out kSharpenedTo
  uint64_t most_queries = 200'000'000;
  uint64_t least_instances = 0;
  uint64_t most_instances = 4000;
};

using Ask = std::function<HitCount(uint64_t queries)>;

// Judges one instance. `ask(n)` puts up to n fresh absent keys to it; asking none ends the test.
// This says something of the mean over instances only if is_concentrated().
RateResult judge_instance(const RateTest& test, const Ask& ask);

// Judges the mean over instances, whatever their distribution. `ask(n)` builds a fresh instance
// and puts about n absent keys to it; how many must not depend on the answers.
RateResult judge_mean(const RateTest& test, const Ask& ask);

// Whether a filter is large enough that one instance stands for the mean. The rate of a blocked
// filter is a mean over blocks: 50,000 keys make a thousand of them, and with capacity * rate >= 1
// no single block that chance can overfill moves that mean by the margin.
inline constexpr uint64_t kConcentratedCapacity = 50'000;
bool is_concentrated(Setting setting);

}  // namespace wilt
