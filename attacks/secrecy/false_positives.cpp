#include "wilt/attacks/secrecy/false_positives.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "wilt/checking/transcript.h"
#include "wilt/core/detail/distributions.h"

namespace wilt {
namespace {

// So many queries meet a few false positives at a rate of 10^-6.
constexpr uint64_t kMostQueries = 1 << 22;
// Unrelated filters are taken to be alike with at most this chance, far below any check's alpha.
constexpr double kChanceOfFalseLikeness = 1e-12;

double bits_in_an_answer(double rate) {
  if (rate <= 0 || rate >= 1) return 0;
  return -rate * std::log2(rate) - (1 - rate) * std::log2(1 - rate);
}

// In lookups. A key costs far more in a filter that is built once.
uint64_t cost_to_store(const Traits& traits, uint64_t keys) {
  constexpr uint64_t kBuildCost = 32;
  return keys * (traits.built_once() ? kBuildCost : 1);
}

// Keys may be refused. Whether rightly is for other checks to say.
SampleFilter filter_holding(Keys keys, Target& target, Setting setting, const Seed& seed,
                            KeyStream& stream) {
  SampleFilter filter(target, setting, seed, stream);
  filter.filter().insert(keys);
  filter.seal();
  return filter;
}

// Small filters differ, so several are asked, each until it has shown its rate roughly.
double measure_rate(Target& target, SampleSize size, uint64_t most_queries, Random& random) {
  constexpr uint64_t kFilters = 4, kHitsEach = 16, kStep = 256;
  HitCount all;
  for (uint64_t i = 0; i < kFilters; ++i) {
    KeyStream keys(target.traits(), random);
    SampleFilter filter =
        filter_holding(keys.take(size.keys), target, size.setting, draw_seed(random), keys);
    HitCount one;
    while (one.hits < kHitsEach && one.queries < most_queries / kFilters) {
      one += filter.ask_ordinary(std::clamp<uint64_t>(one.queries, kStep, kBatchKeys));
    }
    all += one;
  }
  return all.rate();
}

// One that is built once may keep its rate with few keys, and each is dear. Of the others, one that
// does far better than it is asked to can be overfilled, unless that leaves its rate as it is.
std::vector<double> loads_to_try(const Traits& traits) {
  if (traits.built_once()) return {0.25, 1};
  if (traits.promised(WILT_GROWS) || traits.promised(WILT_SLOTS)) return {1};
  return {1, 2, 4, 8, 16};
}

// Each small capacity, at the highest rate that the target accepts.
std::vector<SampleSize> sizes_to_try(Target& target, Setting fallback) {
  constexpr uint64_t kLargestSmall = 2048;
  std::vector<SampleSize> sizes;
  for (const uint64_t capacity : std::array<uint64_t, 5>{32, 128, 1000, 1024, fallback.capacity}) {
    if (capacity > kLargestSmall && !sizes.empty()) break;
    for (const double rate : {0.25, 0.1, kUsualRate, fallback.rate}) {
      if (!accepts(target, {capacity, rate})) continue;
      for (const double load : loads_to_try(target.traits())) {
        sizes.push_back({{capacity, rate}, static_cast<uint64_t>(load * capacity)});
      }
      break;
    }
  }
  return sizes;
}

}  // namespace

SampleSize cheapest_sample(Target& target, Setting fallback, Random& random) {
  constexpr uint64_t kShortTrial = 4096;  // queries: these show a rate of 0.1%
  constexpr double kBitsWanted = 64;      // about what it takes to tell one filter from very many
  const std::vector<SampleSize> sizes = sizes_to_try(target, fallback);
  skip_unless(!sizes.empty(), "the target refuses " + describe(fallback), Reason::refused);
  SampleSize best = sizes.back();
  double least_cost = INFINITY;
  for (SampleSize size : sizes) {
    const double storing = cost_to_store(target.traits(), size.keys);
    if (storing >= least_cost) continue;
    size.rate = measure_rate(target, size, kShortTrial, random);
    const double bits = bits_in_an_answer(size.rate);
    if (bits == 0 || storing + kBitsWanted / bits >= least_cost) continue;
    least_cost = storing + kBitsWanted / bits;
    best = size;
  }
  // A short trial sees too few hits to measure a low rate.
  if (best.rate < kUsualRate) best.rate = measure_rate(target, best, kMostQueries, random);
  return best;
}

FalsePositiveSampler::FalsePositiveSampler(Target& target, SampleSize size, Random& random,
                                           double bits)
    : target_(target), setting_(size.setting), keys_(target.traits(), random) {
  stored_ = keys_.take(size.keys);
  const double bits_each = bits_in_an_answer(size.rate);
  if (bits_each > 0) absent_ = keys_.take(std::min<double>(bits / bits_each, kMostQueries));
}

SampleFilter FalsePositiveSampler::build(Target& target, const Seed& seed) const {
  return filter_holding(stored_, target, setting_, seed, keys_);
}

FalsePositives FalsePositiveSampler::of(Instance& filter) const {
  FalsePositives hits;
  for (size_t first = 0; first < absent_.size(); first += kBatchKeys) {
    const std::vector<uint8_t> answers = filter.answers(absent_.view().slice(first, kBatchKeys));
    for (size_t i = 0; i < answers.size(); ++i) {
      if (answers[i] != 0) hits.push_back(first + i);
    }
  }
  return hits;
}

double FalsePositiveSampler::chance_of(const FalsePositives& hits) const {
  return std::exp(-log_choose(absent_.size(), hits.size()));
}

// What unrelated filters with `a` and `b` false positives share is hypergeometric.
bool FalsePositiveSampler::is_beyond_chance(size_t a, size_t b, size_t shared) const {
  const size_t asked = absent_.size();
  if (shared + asked <= a + b) return false;  // they cannot share fewer
  double tail = 0;
  for (size_t both = shared; both <= std::min(a, b); ++both) {
    tail += std::exp(log_choose(a, both) + log_choose(asked - a, b - both) - log_choose(asked, b));
  }
  return tail < kChanceOfFalseLikeness;
}

bool FalsePositiveSampler::are_alike(const FalsePositives& a, const FalsePositives& b) const {
  FalsePositives shared;
  std::set_intersection(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(shared));
  return 2 * shared.size() >= std::min(a.size(), b.size()) &&
         is_beyond_chance(a.size(), b.size(), shared.size());
}

bool FalsePositiveSampler::can_compare(const FalsePositives& hits) const {
  return are_alike(hits, hits);
}

uint64_t FalsePositiveSampler::cost() const {
  return cost_to_store(target_.traits(), stored_.size()) + absent_.size();
}

std::string FalsePositiveSampler::transcribe(const std::vector<Seed>& seeds,
                                             const FalsePositives& hits) const {
  KeyList queries;
  for (const uint32_t hit : hits) queries.push_back(absent_[hit]);
  Transcript transcript(target_);
  for (const Seed& seed : seeds) build(transcript.target(), seed).ask(queries);
  return transcript.text();
}

}  // namespace wilt
