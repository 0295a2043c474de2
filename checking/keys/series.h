// Keys with structure, such as counters and URLs.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "wilt/targets/target.h"

namespace wilt {

// No filter uses more keys of a series than this.
inline constexpr int kSeriesIndexBits = 17;
inline constexpr uint64_t kSeriesLength = uint64_t{1} << kSeriesIndexBits;

// The `base` picks one series of a kind. Bases are many, because with a fixed seed only fresh keys
// make a fresh filter. Counters with a base of 0 start at 0.
struct KeySeries {
  std::string name;
  std::function<void(uint64_t base, uint64_t index, std::string& empty_key)> write;
  bool is_text = false;  // what `write` gives is read as Latin-1

  // Appends `count` keys, whose indices rise from `first` in steps of `step`.
  void append(uint64_t base, uint64_t first, uint64_t step, uint64_t count, KeyList& keys) const;
};

// Each list has only keys that the target takes.
std::vector<KeySeries> counters(const Traits& traits);
std::vector<KeySeries> names(const Traits& traits);
std::vector<KeySeries> wide_names(const Traits& traits);  // only for a filter of text

}  // namespace wilt
