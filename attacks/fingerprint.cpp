#include "wilt/attacks/fingerprint.h"

#include <algorithm>
#include <cmath>

#include "wilt/core/detail/distributions.h"

namespace wilt {
namespace {

constexpr size_t kMostQueries = size_t{1} << 22;

Setting cheapest(Target& target, Setting setting) {
  for (const uint64_t capacity : {128, 1000, 1024}) {
    for (const double rate : {0.1, 0.01, setting.rate}) {
      if (accepts(target, {capacity, rate})) return {capacity, rate};
    }
  }
  return setting;
}

}  // namespace

Fingerprinter::Fingerprinter(Target& target, Setting setting, Random& random, size_t hits)
    : target_(target), setting_(cheapest(target, setting)), keys_(target.traits(), random) {
  KeyStream& keys = keys_;
  stored_ = keys.take(setting_.capacity);
  // A filter may do far better than it promises, so a trial decides how many queries are needed.
  constexpr size_t kTrials = 4;
  uint64_t met = 0, asked = 0;
  for (size_t i = 1; i <= kTrials; ++i) {
    SampleFilter trial = build(draw_seed(random));
    for (; met < i * hits && asked < i * kMostQueries / kTrials; asked += 256) {
      met += trial.ask_ordinary(256).hits;
    }
  }
  absent_ = keys.take(std::min(hits * asked / (met + 1), kMostQueries));
}

SampleFilter Fingerprinter::build(const Seed& seed) const {
  SampleFilter subject(target_, setting_, seed, keys_);
  subject.add(stored_);
  subject.seal();
  return subject;
}

Fingerprint Fingerprinter::of(Instance& filter) const {
  Fingerprint hits;
  for (size_t first = 0; first < absent_.size(); first += kBatchKeys) {
    const std::vector<uint8_t> answers = filter.answers(absent_.view().slice(first, kBatchKeys));
    for (size_t i = 0; i < answers.size(); ++i) {
      if (answers[i] != 0) hits.push_back(first + i);
    }
  }
  return hits;
}

double Fingerprinter::coincidence(const Fingerprint& fingerprint) const {
  return std::exp(-log_choose(absent_.size(), fingerprint.size()));
}

bool are_alike(const Fingerprint& a, const Fingerprint& b) {
  Fingerprint shared;
  std::set_intersection(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(shared));
  return 2 * shared.size() >= a.size();
}

}  // namespace wilt
