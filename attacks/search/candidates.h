// The keys that an attacker chooses from.
#pragma once

#include <string>

#include "wilt/base/random.h"
#include "wilt/targets/target.h"

namespace wilt {

// What an application would accept as a key.
struct KeyShape {
  std::string prefix;
  size_t length = 0;     // of the whole key; 0: any
  std::string alphabet;  // of what follows the prefix; empty: any bytes

  bool admits(Key key) const;
};

// Distinct keys of one shape, made from their numbers, so that a search need store none.
class Candidates {
 public:
  struct Run {
    uint64_t first, count;
  };

  // Throws Error if no key has the shape and suits the target.
  Candidates(const KeyShape& shape, const Traits& traits, Random& random);

  // Numbers that were not given before: `count` of them, or half of those left if that is fewer.
  Run reserve(uint64_t count);

  // The view lasts as long as `buffer` is left alone.
  Keys make(Run run, std::string& buffer) const;
  std::string key(uint64_t number) const;

  // Throws Skip if there are too few left.
  KeyList take(uint64_t count);

 private:
  std::string pattern_;  // any one key; the last `digits_` bytes give way to a number
  std::string alphabet_;
  size_t digits_ = 0;
  uint64_t space_ = 1, start_ = 0, given_ = 0;
};

}  // namespace wilt
