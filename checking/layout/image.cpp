#include "wilt/checking/layout/image.h"

#include <algorithm>

#include "wilt/checking/outcome.h"

namespace wilt {

void ChangeCounts::add(std::string_view a, std::string_view b) {
  const size_t before = changes_.size();
  for_each_change(a, b, [this](uint64_t bit) { changes_.push_back(bit); });
  size_ = std::max(size_, a.size());
  ++comparisons_;
  // Beyond checksums, one bit in eight is far more than a few keys set.
  constexpr size_t kChecksumBits = 1024;
  skip_unless(changes_.size() - before <= kChecksumBits + size_, kNotOnlyBits);
}

std::vector<uint64_t> ChangeCounts::changed_more_than(double share) const {
  std::vector<uint64_t> sorted = changes_, bits;
  std::sort(sorted.begin(), sorted.end());
  for (auto run = sorted.begin(); run != sorted.end();) {
    const auto end = std::find_if(run, sorted.end(), [&](uint64_t bit) { return bit != *run; });
    if (end - run > share * comparisons_) bits.push_back(*run);
    run = end;
  }
  return bits;
}

BitRange ChangeCounts::quiet_range() const {
  constexpr int64_t kCounterBytes = 4;
  constexpr double kOften = 0.25;  // the bits of a checksum change half of the time
  int64_t start = 0, best_start = 0, best_end = 0;
  const auto end_at = [&](int64_t end) {
    if (end - start <= best_end - best_start) return;
    best_start = start;
    best_end = end;
  };
  for (const uint64_t bit : changed_more_than(kOften)) {
    const auto byte = static_cast<int64_t>(bit / 8);
    end_at(byte + 1 - kCounterBytes);
    start = byte + kCounterBytes;
  }
  end_at(static_cast<int64_t>(size_));
  skip_unless(2 * static_cast<size_t>(best_end - best_start) > size_, kNotOnlyBits);
  return {8 * static_cast<uint64_t>(best_start), 8 * static_cast<uint64_t>(best_end) - 1};
}

std::string ChangeCounts::usual(std::string first) const {
  for (const uint64_t bit : changed_more_than(0.5)) first[bit / 8] ^= 1 << (bit % 8);
  return first;
}

bool is_inverted(std::string_view without, const Positions& samples) {
  const size_t ones = std::count_if(samples.bits.begin(), samples.bits.end(),
                                    [without](uint64_t bit) { return image_bit(without, bit); });
  return 2 * ones > samples.bits.size();
}

BlockFills count_fills(std::string_view image, const Placement& placement, bool inverted) {
  BlockFills fills(placement.layout);
  for_each_change(image, std::string(image.size(), inverted ? '\xff' : '\0'),
                  [&](uint64_t bit) { fills.count(placement.position(bit)); });
  return fills;
}

}  // namespace wilt
