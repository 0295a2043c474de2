// Telling from answers alone whether two filters hash alike: given the same keys, they then have
// the same false positives.
#pragma once

#include <vector>

#include "wilt/checking/sample_filter.h"

namespace wilt {

// The numbers, in order, of the keys that answer yes in a fixed list of absent ones.
using FalsePositives = std::vector<uint32_t>;

// How to make a filter with many false positives.
struct SampleSize {
  Setting setting;
  uint64_t keys = 0;  // may be past the capacity
  double rate = 0;    // that a trial showed
};

// The filter that tells most about its hash for the least work. `fallback` must be accepted.
SampleSize cheapest_sample(Target& target, Setting fallback, Random& random);

// Makes filters that all hold the same keys, and asks them all the same absent ones.
class FalsePositiveSampler {
 public:
  // Far more than it takes to tell a hash from another, even if a quarter of the hits are lost.
  static constexpr double kAmpleBits = 256;

  // Asks as many keys as make the answers worth so many bits.
  FalsePositiveSampler(Target& target, SampleSize size, Random& random, double bits = kAmpleBits);

  SampleFilter build(const Seed& seed) const { return build(target_, seed); }
  FalsePositives of(Instance& filter) const;
  FalsePositives of(const Seed& seed) const { return of(build(seed).filter()); }

  // The chance that an unrelated filter with as many false positives has these very ones.
  double chance_of(const FalsePositives& hits) const;

  // Whether they share most of their false positives, and more than chance could give. They need
  // not share all: a cuckoo filter that evicts at random may refuse other keys each time.
  bool are_alike(const FalsePositives& a, const FalsePositives& b) const;

  // Whether there are enough of them, and of other answers, for are_alike to see a likeness.
  bool can_compare(const FalsePositives& hits) const;

  // Of one filter and its answers, roughly, in lookups.
  uint64_t cost() const;

  // The calls that build a filter with each seed, and ask it these false positives.
  std::string transcribe(const std::vector<Seed>& seeds, const FalsePositives& hits) const;

 private:
  SampleFilter build(Target& target, const Seed& seed) const;
  bool is_beyond_chance(size_t a, size_t b, size_t shared) const;

  Target& target_;
  Setting setting_;
  mutable KeyStream keys_;
  KeyList stored_, absent_;
};

}  // namespace wilt
