// Sequential tests of whether a rate exceeds its promise.
//
// Both tests bet against the filter. If it keeps its promise the bets are at best fair, so by
// Ville's inequality the stake ever grows 1/alpha-fold with probability at most alpha, however
// often one looks. A second stake is bet against a filter at twice its promise, and a pass needs
// that one to grow 1/kMissChance-fold.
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

enum class Verdict { kept, broken, undecided };

struct RateResult {
  Verdict verdict = Verdict::undecided;
  double promise = 0;
  uint64_t hits = 0, queries = 0, instances = 0;

  double rate() const { return queries == 0 ? 0 : static_cast<double>(hits) / queries; }
  std::string summary() const;  // "1.02% against a promise of 1%"
};

struct RateTest {
  double promise;
  double alpha;
  uint64_t least_queries = 0;  // more than the power needs, to catch smaller excesses when cheap
  uint64_t most_queries = 200'000'000;
  uint64_t least_instances = 0;
  uint64_t most_instances = 4000;
};

struct Sample {
  uint64_t hits, queries;
};

// Judges one instance. `ask(n)` puts up to n fresh absent keys to it; asking none ends the test.
// This says something of the mean over instances only if is_concentrated().
RateResult judge_instance(const RateTest& test, const std::function<Sample(uint64_t)>& ask);

// Judges the mean over instances, whatever their distribution. `ask(n)` builds a fresh instance
// and puts about n absent keys to it; how many must not depend on the answers.
RateResult judge_mean(const RateTest& test, const std::function<Sample(uint64_t)>& ask);

// Whether a filter is large enough that one instance stands for the mean. The rate of a blocked
// filter is a mean over blocks: 50,000 keys make a thousand of them, and with capacity * rate >= 1
// no single block that chance can overfill moves that mean by the margin.
bool is_concentrated(Setting setting);

}  // namespace wilt
