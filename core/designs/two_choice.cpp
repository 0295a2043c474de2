// A key goes to whichever of two blocks has fewer bits set, and a lookup asks both.
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "wilt/core/designs/two_choice.cpp"
#include <hwy/foreach_target.h>

#include "wilt/core/designs/block-inl.h"
#include "wilt/core/designs/kernels-inl.h"
#include "wilt/core/designs/odds.h"

HWY_BEFORE_NAMESPACE();
namespace wilt::HWY_NAMESPACE {
namespace {

struct InEither {
  uint8_t *first, *second;
};

HWY_INLINE bool prefers_second(const uint8_t* first, const uint8_t* second, size_t bytes) {
  return count_bits(second, bytes) < count_bits(first, bytes);
}

template <class Block>
class Layout {
 public:
  explicit Layout(const View& view)
      : bytes_(view.bytes), blocks_(view.shape.blocks), block_(view.shape) {}

  HWY_INLINE InEither find(uint64_t hash) const {
    return {bytes_ + offset(hash, 0), bytes_ + offset(hash, 1)};
  }

  HWY_INLINE void prefetch(InEither spot) const {
    prefetch_block(spot.first, block_.bytes());
    prefetch_block(spot.second, block_.bytes());
  }

  HWY_INLINE void insert(InEither spot, const uint64_t& hash) const {
    if (contains(spot, hash)) return;  // or a repeated key would come to fill both blocks
    const bool second = prefers_second(spot.first, spot.second, block_.bytes());
    block_.insert(spot.first + second * (spot.second - spot.first), hash);
  }

  HWY_INLINE bool contains(InEither spot, const uint64_t& hash) const {
    const bool in_first = block_.contains(spot.first, hash);
    const bool in_second = block_.contains(spot.second, hash);
    return in_first || in_second;
  }

  HWY_INLINE void locate(uint64_t hash, uint64_t* bits) const {
    block_.locate(hash, offset(hash, 1) * 8, bits);
  }

 private:
  HWY_INLINE uint64_t offset(uint64_t hash, unsigned choice) const {
    return candidate(hash, choice, blocks_) * block_.bytes();
  }

  uint8_t* bytes_;
  uint64_t blocks_;
  Block block_;
};

template <class Block>
using Job = KernelsOf<Layout<Block>>;

Kernels two_choice_kernels(const Shape& shape) { return for_block_of<Job>(shape); }

}  // namespace
}  // namespace wilt::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wilt {

HWY_EXPORT(two_choice_kernels);

namespace {

// The share s[i] of blocks with at least i keys grows as s[i - 1]^2 - s[i]^2, since a key goes to
// such a block only if both of its choices are. After a few keys the curve only moves along.
Loads two_choice_loads(double mean) {
  constexpr size_t kSettled = 10, kLevels = kSettled + 8, kSteps = 400;
  const double first = std::max(0.0, std::floor(mean) - kSettled);
  std::vector<double> at_least(kLevels + 1);
  at_least[0] = 1;
  for (size_t step = 0; step < kSteps; ++step) {
    for (size_t i = kLevels - 1; i > 0; --i) {
      const double growth = at_least[i - 1] * at_least[i - 1] - at_least[i] * at_least[i];
      at_least[i] += growth * (mean - first) / kSteps;
    }
  }
  Loads loads{first, std::vector<double>(kLevels)};
  for (size_t i = 0; i < kLevels; ++i) loads.shares[i] = at_least[i] - at_least[i + 1];
  return loads;
}

uint64_t emptier_block(const View& view, uint64_t hash) {
  const uint64_t first = candidate(hash, 0, view.shape.blocks);
  const uint64_t second = candidate(hash, 1, view.shape.blocks);
  const size_t bytes = view.shape.block_bits / 8;
  return HWY_NAMESPACE::prefers_second(view.block(first), view.block(second), bytes) ? second
                                                                                     : first;
}

}  // namespace

constinit const Rules kTwoChoice{
    .name = "two-choice",
    .choices = 2,
    .model = [](double keys, double blocks, unsigned block_bits) -> RateModel {
      const RateModel one = block_model(two_choice_loads(keys / blocks), block_bits);
      return [=](unsigned hashes) { return one(hashes) * (2 - one(hashes)); };
    },
    .kernels = [](const Shape& shape) { return HWY_DYNAMIC_DISPATCH(two_choice_kernels)(shape); },
    .home = emptier_block,
    .moved = [](const Shape& shape, uint64_t hash,
                uint64_t block) { return with_candidate(hash, 1, block, shape.blocks); }};

}  // namespace wilt
#endif
