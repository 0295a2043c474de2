// Telling from answers alone whether two instances hash alike.
#pragma once

#include <vector>

#include "wilt/checking/sample_filter.h"

namespace wilt {

// Which of a fixed list of absent keys are false positives.
using Fingerprint = std::vector<uint32_t>;

class Fingerprinter {
 public:
  // Uses a smaller and cheaper setting than `setting`, if the target accepts one, and asks enough
  // keys to meet about `hits` false positives.
  Fingerprinter(Target& target, Setting setting, Random& random, size_t hits = 40);

  SampleFilter build(const Seed& seed) const;
  Fingerprint of(Instance& filter) const;
  Fingerprint of(const Seed& seed) const { return of(build(seed).filter()); }

  // The most that the chance can be of an unrelated instance having this very fingerprint: given
  // how many false positives it has, any set of them is as likely as another.
  double coincidence(const Fingerprint& fingerprint) const;

  // Of one fingerprint, roughly, in lookups. Building once is far dearer than inserting.
  uint64_t cost() const {
    return stored_.size() * (target_.traits().built_once() ? 32 : 1) + absent_.size();
  }

 private:
  Target& target_;
  Setting setting_;
  mutable KeyStream keys_;
  KeyList stored_, absent_;
};

// Whether they share most of their false positives: a filter that breaks ties at random may differ
// in a few under one hash.
bool are_alike(const Fingerprint& a, const Fingerprint& b);

}  // namespace wilt
