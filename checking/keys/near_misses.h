// Small changes that turn a stored key into an absent one, which a careless hash may not notice.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace wilt {

struct NearMiss {
  size_t length;  // of the random keys that it changes
  std::string name;
  std::function<void(std::string& key)> apply;
  std::string ending;  // that those keys then have
};

// Each list keeps to `key_size`, unless that is 0. No length is under 3: with a fixed seed, the
// few pairs of shorter keys are a fixed sample, which can exceed any margin by chance.
std::vector<NearMiss> flipped_bits(size_t key_size);
std::vector<NearMiss> flipped_in_long_keys(size_t key_size);
std::vector<NearMiss> paddings(size_t key_size);
std::vector<NearMiss> rearrangements(size_t key_size);

// For a filter of text: keys that differ in one wide character, or in how one is written.
std::vector<NearMiss> changed_characters(size_t key_size);

}  // namespace wilt
