// Measuring fills. Saved bytes are taken from one instance as it fills, so it may seed itself.
#include "wilt/checking/layout/layout.h"

#include <algorithm>
#include <utility>

#include "wilt/checking/layout/image.h"
#include "wilt/checking/layout/locator.h"
#include "wilt/checking/sample_filter.h"

namespace wilt {
namespace {

constexpr size_t kSingleKeys = 200;  // enough to put a block's borders within a bit or so
constexpr size_t kFewestSingleKeys = 50;
// They take a twentieth of the capacity at most, so that few of their bits are set already.
constexpr size_t kCapacityPerSingleKey = 20;

// The images of one filter as it fills, each cut so that the array keeps its place.
class AlignedImages {
 public:
  explicit AlignedImages(SampleFilter& filter) : filter_(filter), image_(filter.filter().saved()) {}

  const std::string& image() const { return image_; }

  // Inserts the keys, and returns the image from before.
  std::string add(Keys keys) {
    filter_.add(keys);
    const std::string now = filter_.filter().saved();
    skip_unless(now.size() >= image_.size() && now.size() <= image_.size() + kMostHeaderGrowth,
                "the saved bytes change their size as keys are inserted");
    // A header that has grown is cut back by the length that leaves the fewest changes.
    size_t best = 0, fewest = SIZE_MAX;
    for (size_t cut = 0; now.size() > image_.size() && cut <= now.size() - image_.size(); ++cut) {
      size_t changes = 0;
      for_each_change(image_, std::string_view(now).substr(cut), [&](uint64_t) { ++changes; });
      if (changes < fewest) best = cut;
      fewest = std::min(fewest, changes);
    }
    return std::exchange(image_, now.substr(best, image_.size()));
  }

 private:
  SampleFilter& filter_;
  std::string image_;
};

Positions within(BitRange range, const Positions& all) {
  Positions kept;
  for (size_t key = 0; key < all.size(); ++key) {
    std::copy_if(all[key].begin(), all[key].end(), std::back_inserter(kept.bits),
                 [range](uint64_t bit) { return range.holds(bit); });
    kept.offsets.push_back(kept.bits.size());
  }
  return kept;
}

BlockFills fills_from_saved_bytes(Target& target, Setting setting, Keys keys, Random& random) {
  const size_t singles =
      std::min({kSingleKeys, keys.size() / 2, setting.capacity / kCapacityPerSingleKey});
  skip_unless(singles >= kFewestSingleKeys, "a filter of under 1,000 keys is too small to read");
  const Seed seed = draw_seed(random);
  KeyStream unused(target.traits(), random);
  SampleFilter filter(target, setting, seed, unused);
  AlignedImages images(filter);
  const std::string empty = images.image();

  ChangeCounts changes;
  Positions samples;
  for (size_t key = 0; key < singles; ++key) {
    const std::string before = images.add(keys.slice(key, 1));
    changes.add(before, images.image());
    for_each_change(before, images.image(), [&](uint64_t bit) { samples.bits.push_back(bit); });
    samples.offsets.push_back(samples.bits.size());
  }
  const BitRange quiet = changes.quiet_range();
  samples = within(quiet, samples);

  // The other keys go in by ever larger parts, to see whether any part clears a bit.
  constexpr size_t kGrowth = 3, kFewestParts = 4;
  BitRange used;
  uint64_t cleared = 0;
  for (size_t done = singles; done < keys.size();) {
    const Keys part = keys.slice(done, std::min(kGrowth * done, keys.size() / kFewestParts));
    done += part.size();
    const std::string before = images.add(part);
    for_each_change(before, images.image(), [&](uint64_t bit) {
      if (!quiet.holds(bit)) return;
      used.include(bit);
      cleared += image_bit(images.image(), bit) == image_bit(empty, bit) ? 1 : 0;
    });
  }
  constexpr uint64_t kClearedByAClock = 16;  // in the header
  skip_unless(cleared <= kClearedByAClock, kNotOnlyBits);
  require_steady_probes(samples);
  for (const uint64_t bit : samples.bits) used.include(bit);
  return count_fills(images.image(), infer_placement(samples, used, 8 * empty.size()),
                     is_inverted(empty, samples));
}

}  // namespace

BlockFills measure_fills(Target& target, Setting setting, Keys keys, Random& random) {
  const Traits& traits = target.traits();
  skip_unless(!traits.promised(WILT_SLOTS), "the filter keeps slots, not bits");
  if (traits.has(Operation::save) && !traits.built_once()) {
    try {
      return fills_from_saved_bytes(target, setting, keys, random);
    } catch (const Skip&) {
      if (!traits.has(Operation::locate)) throw;
    }
  }
  const std::unique_ptr<Locator> locator = find_locator(target, setting, draw_seed(random), random);
  skip_unless(locator->place_is_fixed,
              "a key's place depends on other keys, so wilt_locate cannot show it");
  return locator->fills(keys);
}

}  // namespace wilt
