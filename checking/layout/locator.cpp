// The locator that asks wilt_locate.
#include "wilt/checking/layout/locator.h"

#include <algorithm>

#include "wilt/checking/layout/placement.h"
#include "wilt/checking/sample_filter.h"
#include "wilt/core/detail/parallel.h"

namespace wilt {
namespace {

Layout learn_layout(SampleFilter& subject, KeyStream& keys) {
  const uint64_t capacity = subject.setting().capacity;
  Positions samples;
  BitRange used{0, 0};
  // A block takes at least four keys, so each is met with a chance of 1 - e^-2 at the very least.
  for (uint64_t seen = 0; seen < std::max<uint64_t>(capacity / 2, 20'000); seen += kBatchKeys) {
    subject.filter().locate(keys.next(kBatchKeys), samples);
    for (const uint64_t bit : samples.bits) used.include(bit);
  }
  skip_unless(used.last / 1024 < capacity + 100'000,
              "wilt_locate gives positions far beyond any array of this capacity");
  const Placement placement = infer_placement(samples, used, used.last + (1 << 20));
  if (placement.origin == 0 && placement.swap == 0 && !placement.lane) return placement.layout;
  return {.bits = used.last + 1, .probes = placement.layout.probes};
}

// Whether a filter answers as an array of the located bits would, judged by its false positives.
bool predicts_answers(Target& target, Setting setting, Random& random) {
  const Setting small{std::min<uint64_t>(setting.capacity, 4096), std::max(setting.rate, 0.01)};
  KeyStream keys(target.traits(), random);
  SampleFilter subject(target, accepts(target, small) ? small : setting, draw_seed(random), keys);
  const uint64_t bits = learn_layout(subject, keys).bits;
  const KeyList stored = keys.take(subject.setting().capacity);
  const BitSet set =
      located_bits(subject.filter(), stored.view().slice(0, subject.add(stored)), bits);
  subject.seal();

  uint64_t agreed = 0, disagreed = 0;
  Positions positions;
  for (int batch = 0; batch < 256 && agreed + disagreed < 32; ++batch) {
    const Keys absent = keys.next(kBatchKeys);
    const std::vector<uint8_t> answers = subject.filter().answers(absent);
    subject.filter().locate(absent, positions);
    for (size_t i = 0; i < absent.size(); ++i) {
      const bool predicted = std::all_of(positions[i].begin(), positions[i].end(),
                                         [&](uint64_t bit) { return set[std::min(bit, bits)]; });
      if (predicted || answers[i] != 0) ++(predicted == (answers[i] != 0) ? agreed : disagreed);
    }
  }
  return disagreed <= agreed / 16;
}

class DirectLocator final : public Locator {
 public:
  DirectLocator(Target& target, Setting setting, const Seed& seed, Random& random)
      : keys_(target.traits(), random) {
    workers = target.traits().reentrant ? core_count() : 1;
    batch = 1024;  // their positions fit the first-level cache, or nearly
    for (unsigned i = 0; i < workers; ++i) copies_.emplace_back(target, setting, seed, keys_);
    layout = learn_layout(copies_[0], keys_);
    exact = predicts_answers(target, setting, random);
  }

  void locate(Keys keys, Positions& positions, unsigned worker) override {
    copies_[worker].filter().locate(keys, positions);
    // The array's last few bits may have escaped the samples. This test for them vectorises.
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
