// Measuring fills. Watching a single instance as it fills needs no second one to agree with it.
#include "wilt/checking/layout/layout.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "wilt/checking/layout/image.h"
#include "wilt/checking/layout/locator.h"
#include "wilt/checking/sample_filter.h"

namespace wilt {
namespace {

constexpr size_t kSingleKeys = 200;  // enough to put a block's borders within a bit or so
constexpr size_t kFewestSingleKeys = 50;

// The images of one filter as it fills, each cut so that the array keeps its place.
class Watch {
 public:
  explicit Watch(SampleFilter& subject) : subject_(subject), image_(subject.filter().saved()) {}

  const std::string& image() const { return image_; }

  // Returns the image from before.
  std::string add(Keys keys) {
    subject_.add(keys);
    const std::string now = subject_.filter().saved();
    skip_unless(now.size() >= image_.size() && now.size() <= image_.size() + kMostHeaderGrowth,
                "the saved bytes change their size as keys are inserted");
    size_t best = 0, fewest = SIZE_MAX;
    for (size_t cut = 0; now.size() > image_.size() && cut <= now.size() - image_.size(); ++cut) {
      size_t changes = 0;
      for_each_change(image_, std::string_view(now).substr(cut), [&](uint64_t) { ++changes; });
      if (changes < fewest) std::tie(best, fewest) = std::pair(cut, changes);
    }
    return std::exchange(image_, now.substr(best, image_.size()));
  }

 private:
  SampleFilter& subject_;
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

BlockFills watch_fills(Target& target, Setting setting, Keys keys, Random& random) {
  const size_t singles = std::min({kSingleKeys, keys.size() / 2, setting.capacity / 20});
  skip_unless(singles >= kFewestSingleKeys, "a filter of under 1,000 keys is too small to read");
  const Seed seed = draw_seed(random);
  KeyStream unused(target.traits(), random);
  SampleFilter subject(target, setting, seed, unused);
  Watch watch(subject);
  const std::string empty = watch.image();

  ChangeCounts churn;
  Positions samples;
  for (size_t key = 0; key < singles; ++key) {
    const std::string before = watch.add(keys.slice(key, 1));
    churn.add(before, watch.image());
    for_each_change(before, watch.image(), [&](uint64_t bit) { samples.bits.push_back(bit); });
    samples.offsets.push_back(samples.bits.size());
  }
  const BitRange quiet = churn.quiet_range();
  samples = within(quiet, samples);

  BitRange used;
  uint64_t cleared = 0;
  for (size_t done = singles; done < keys.size();) {
    const Keys part = keys.slice(done, std::min(3 * done, keys.size() / 4));
    done += part.size();
    const std::string before = watch.add(part);
    for_each_change(before, watch.image(), [&](uint64_t bit) {
      if (!quiet.holds(bit)) return;
      used.include(bit);
      cleared += image_bit(watch.image(), bit) == image_bit(empty, bit) ? 1 : 0;
    });
  }
  // A clock in the header may clear a few.
  skip_unless(cleared <= 16, "inserts do more than set bits in the saved bytes");
  require_steady_probes(samples);
  for (const uint64_t bit : samples.bits) used.include(bit);
  return count_fills(watch.image(), infer_placement(samples, used, 8 * empty.size()),
                     is_inverted(empty, samples));
}

}  // namespace

BlockFills measure_fills(Target& target, Setting setting, Keys keys, Random& random) {
  const Traits& traits = target.traits();
  skip_unless(!traits.promised(WILT_SLOTS), "the filter keeps slots, not bits");
  if (traits.has(Operation::save) && !traits.built_once()) {
    try {
      return watch_fills(target, setting, keys, random);
    } catch (const Skip&) {
      if (!traits.has(Operation::locate)) throw;
    }
  }
  const std::unique_ptr<Locator> locator = find_locator(target, setting, draw_seed(random), random);
  skip_unless(locator->exact, "a key's place depends on other keys, so wilt_locate cannot show it");
  return locator->fills(keys);
}

}  // namespace wilt
