#include "wilt/attacks/search/cover.h"

#include <algorithm>
#include <numeric>

namespace wilt {
namespace {

// Weights grow by one a step. Starting high keeps the search near the greedy cover, which is good.
constexpr uint32_t kFirstWeight = 200;

// The counting sort keeps a bit's count this many places up. Summing then leaves the bit's start
// one place up, and placing its keys advances that to its end, which is the next bit's start.
constexpr uint32_t kCountShift = 2;

// Row weighting: swap one key at a time, and let each bit that stays uncovered weigh ever more, so
// that the search cannot settle. Whenever all is covered, go on with one key fewer.
class CoverSearch {
 public:
  CoverSearch(const Pool& pool, const std::vector<uint32_t>& start)
      : pool_(pool),
        starts_(pool.width() + 1 + kCountShift),  // the 1 is for the entry that stands for no bit
        setters_(pool.size() * pool.probes()),
        times_(pool.width() + 1),
        weight_(pool.width() + 1, kFirstWeight),
        gain_(pool.width() + 1) {
    // A counting sort by bit, after which a bit's keys run from starts_[bit] to starts_[bit + 1].
    for (size_t key = 0; key < pool.size(); ++key) {
      for (const uint32_t bit : pool[key]) ++starts_[bit + kCountShift];
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (uint32_t key = 0; key < pool.size(); ++key) {
      for (const uint32_t bit : pool[key]) setters_[starts_[bit + 1]++] = key;
    }
    // The last entry stands for no bit, and is always covered.
    weight_.back() = 0;
    times_.back() = 1;
    for (const uint32_t key : start) add(key);
  }

  std::vector<uint32_t> run(uint64_t steps, Random& random) {
    std::vector<uint32_t> best = chosen_;
    for (uint64_t step = 0; step < steps; ++step) {
      while (uncovered_.empty()) {
        best = chosen_;
        drop_cheapest(chosen_.size());
      }
      if (chosen_.size() < 2) break;
      const uint32_t dropped = drop_cheapest(chosen_.size() - 1);  // never the newest
      if (!uncovered_.empty())
        add(best_setter(uncovered_[random.below(uncovered_.size())], dropped));
      for (const uint32_t bit : uncovered_) gain_[bit] = ++weight_[bit];
    }
    return best;
  }

 private:
  void add(uint32_t key) {
    chosen_.push_back(key);
    for (const uint32_t bit : pool_[key]) {
      ++times_[bit];
      gain_[bit] = 0;
    }
    std::erase_if(uncovered_, [this](uint32_t bit) { return times_[bit] != 0; });
  }

  uint32_t drop_cheapest(size_t among) {
    size_t cheapest = 0;
    uint64_t least = UINT64_MAX;
    for (size_t i = 0; i < among; ++i) {
      uint64_t loss = 0;
      for (const uint32_t bit : pool_[chosen_[i]])
        loss += weight_[bit] * uint32_t{times_[bit] == 1};
      if (loss >= least) continue;
      cheapest = i;
      least = loss;
    }
    const uint32_t key = chosen_[cheapest];
    chosen_.erase(chosen_.begin() + cheapest);
    for (const uint32_t bit : pool_[key]) {
      if (--times_[bit] != 0) continue;
      uncovered_.push_back(bit);
      gain_[bit] = weight_[bit];
    }
    return key;
  }

  uint32_t best_setter(uint32_t uncovered_bit, uint32_t dropped) const {
    uint32_t best = dropped, most = 0;
    for (size_t i = starts_[uncovered_bit]; i < starts_[uncovered_bit + 1]; ++i) {
      uint32_t worth = 0;
      for (const uint32_t bit : pool_[setters_[i]]) worth += gain_[bit];
      if (worth <= most || setters_[i] == dropped) continue;
      best = setters_[i];
      most = worth;
    }
    return best;
  }

  const Pool& pool_;
  std::vector<uint32_t> starts_, setters_;  // the keys that set each bit
  std::vector<uint32_t> times_, weight_;  // for each bit: how often it is set, and what it is worth
  std::vector<uint32_t> gain_;            // its weight while it is uncovered, and otherwise 0
  std::vector<uint32_t> chosen_, uncovered_;
};

}  // namespace

void Pool::add(uint64_t number, std::span<const uint64_t> bits, uint64_t origin) {
  numbers_.push_back(number);
  bits_.resize(bits_.size() + probes_, width_);
  uint32_t* const mine = &bits_[bits_.size() - probes_];
  for (size_t i = 0; i < std::min<size_t>(bits.size(), probes_); ++i) {
    bool fresh = bits[i] - origin < width_;
    for (size_t before = 0; before < i; ++before) fresh &= bits[before] != bits[i];
    if (fresh) mine[i] = bits[i] - origin;
  }
}

void Pool::add(const Pool& other, size_t key) {
  numbers_.push_back(other.number(key));
  bits_.insert(bits_.end(), other[key].begin(), other[key].end());
}

// A key's gain only falls, so one pass for each gain, highest first, finds the greedy order.
Cover greedy_cover(const Pool& pool, BitSet& covered, size_t most, unsigned least_gain) {
  covered.set(pool.width());
  Cover cover;
  std::vector<uint16_t> gains(pool.size(), pool.probes());
  for (unsigned wanted = pool.probes(); wanted >= least_gain; --wanted) {
    for (uint32_t key = 0; key < pool.size() && cover.keys.size() < most; ++key) {
      if (gains[key] < wanted) continue;
      gains[key] = gain(pool[key], covered);
      if (gains[key] < wanted) continue;
      for (const uint32_t bit : pool[key]) covered.set(bit);
      cover.keys.push_back(key);
      cover.bits += gains[key];
    }
  }
  return cover;
}

Cover tight_cover(const Pool& pool, uint64_t steps, Random random) {
  BitSet covered(pool.width());
  Cover cover = greedy_cover(pool, covered, SIZE_MAX);
  if (steps > 0 && cover.keys.size() > 1) {
    cover.keys = CoverSearch(pool, cover.keys).run(steps, random);
  }
  return cover;
}

}  // namespace wilt
