// The locator that asks wilt_locate.
#include "wilt/checking/layout/locator.h"

#include <algorithm>

#include "wilt/checking/layout/placement.h"
#include "wilt/checking/sample_filter.h"
#include "wilt/core/detail/parallel.h"

namespace wilt {
namespace {

Layout learn_layout(SampleFilter& copy, KeyStream& keys) {
  // A block takes at least four keys, so half the capacity meets each with a chance of 1 - e^-2 at
  // the very least. A small array gets far more.
  constexpr uint64_t kFewestKeys = 20'000;
  // No real filter is larger than this, even with a least size.
  constexpr uint64_t kMostBitsPerKey = 1024, kMostSpareKeys = 100'000;
  // Unlike saved bytes, positions have no known end. This is room for any last block.
  constexpr uint64_t kRoomPastTheEnd = 1 << 20;

  const uint64_t capacity = copy.setting().capacity;
  Positions samples;
  BitRange used{0, 0};
  for (uint64_t seen = 0; seen < std::max(capacity / 2, kFewestKeys); seen += kBatchKeys) {
    copy.filter().locate(keys.next(kBatchKeys), samples);
    for (const uint64_t bit : samples.bits) used.include(bit);
  }
  skip_unless(used.last / kMostBitsPerKey < capacity + kMostSpareKeys,
              "wilt_locate gives positions far beyond any array of this capacity");
  const Placement placement = infer_placement(samples, used, used.last + kRoomPastTheEnd);
  // Positions are used as they come, so blocks that show only in another order do not count.
  if (placement.origin == 0 && placement.swap == 0 && !placement.bit_in_byte)
    return placement.layout;
  return {.bits = used.last + 1, .probes = placement.layout.probes};
}

// Whether a filter answers as an array of the located bits would, judged by its false positives.
bool predicts_answers(Target& target, Setting setting, Random& random) {
  constexpr uint64_t kSmallCapacity = 4096;  // quick to fill, and still of many blocks
  // So many batches meet that many hits down to a rate of about 10^-5.
  constexpr uint64_t kEnoughHits = 32, kMostBatches = 256;
  // A few may be wrong, since the array's last bits may have escaped the samples.
  constexpr uint64_t kRightForEachWrong = 16;
  const Setting small{std::min(setting.capacity, kSmallCapacity),
                      std::max(setting.rate, kUsualRate)};
  KeyStream keys(target.traits(), random);
  SampleFilter copy(target, accepts(target, small) ? small : setting, draw_seed(random), keys);
  const uint64_t bits = learn_layout(copy, keys).bits;
  const KeyList stored = keys.take(copy.setting().capacity);
  const BitSet set = located_bits(copy.filter(), stored.view().slice(0, copy.add(stored)), bits);
  copy.seal();

  uint64_t agreed = 0, disagreed = 0;
  Positions positions;
  for (uint64_t batch = 0; batch < kMostBatches && agreed + disagreed < kEnoughHits; ++batch) {
    const Keys absent = keys.next(kBatchKeys);
    const std::vector<uint8_t> answers = copy.filter().answers(absent);
    copy.filter().locate(absent, positions);
    for (size_t i = 0; i < absent.size(); ++i) {
      const bool predicted = std::all_of(positions[i].begin(), positions[i].end(),
                                         [&](uint64_t bit) { return set[std::min(bit, bits)]; });
      const bool answered = answers[i] != 0;
      agreed += predicted && answered ? 1 : 0;
      disagreed += predicted != answered ? 1 : 0;
    }
  }
  return disagreed <= agreed / kRightForEachWrong;
}

class DirectLocator final : public Locator {
 public:
  DirectLocator(Target& target, Setting setting, const Seed& seed, Random& random)
      : keys_(target.traits(), random) {
    workers = target.traits().reentrant ? core_count() : 1;
    constexpr size_t kKeysInCache = 1024;  // their positions fit the first level, or nearly
    batch = kKeysInCache;
    for (unsigned i = 0; i < workers; ++i) copies_.emplace_back(target, setting, seed, keys_);
    layout = learn_layout(copies_[0], keys_);
    place_is_fixed = predicts_answers(target, setting, random);
  }

  void locate(Keys keys, Positions& positions, unsigned worker) override {
    copies_[worker].filter().locate(keys, positions);
    // The array's last few bits may have escaped the samples. A bit past `last` sets
    // the top bit of `beyond`, a test that vectorises.
    const uint64_t last = layout.bits - 1;
    uint64_t beyond = 0;
    for (const uint64_t bit : positions.bits) beyond |= (last - bit) | bit;
    if (beyond >> 63 == 0) return;
    for (uint64_t& bit : positions.bits) bit = std::min(bit, last);
  }

  BlockFills fills(Keys stored) override {
    const BitSet set = located_bits(copies_[0].filter(), stored, layout.bits);
    BlockFills result(layout);
    for (uint64_t bit = 0; bit < layout.bits; ++bit) {
      if (set[bit]) result.count(bit);
    }
    return result;
  }

 private:
  KeyStream keys_;
  std::vector<SampleFilter> copies_;
};

}  // namespace

BitSet located_bits(Instance& filter, Keys keys, uint64_t bits) {
  BitSet set(bits);
  Positions positions;
  for (size_t first = 0; first < keys.size(); first += kBatchKeys) {
    filter.locate(keys.slice(first, kBatchKeys), positions);
    for (const uint64_t bit : positions.bits) set.set(std::min(bit, bits));
  }
  return set;
}

std::unique_ptr<Locator> locator_from_locate(Target& target, Setting setting, const Seed& seed,
                                             Random& random) {
  skip_unless(target.traits().has(Operation::locate), "the target has no wilt_locate");
  return std::make_unique<DirectLocator>(target, setting, seed, random);
}

std::unique_ptr<Locator> find_locator(Target& target, Setting setting, const Seed& seed,
                                      Random& random) {
  if (target.traits().has(Operation::locate))
    return locator_from_locate(target, setting, seed, random);
  return locator_from_saved_bytes(target, setting, seed, random);
}

}  // namespace wilt
