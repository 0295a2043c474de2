// The locator that compares saved bytes.
//
// Saving a copy for each key would cost the filter's whole size a key. Instead, q^3 keys are
// numbered with three digits in base q, and one copy is saved for each value of each digit. A bit
// that only one of the keys sets shows in one copy a digit, and those copies spell the key's
// number. All copies hold equally many keys, so counters and the filter's size are the same in
// each.
#include <algorithm>
#include <cmath>
#include <utility>

#include "wilt/checking/layout/image.h"
#include "wilt/checking/layout/locator.h"
#include "wilt/checking/sample_filter.h"

namespace wilt {
namespace {

// The keys of one cube set this share of the bits, and so lose as much of theirs to each other.
constexpr double kDensity = 1.0 / 24;
// Decoding takes 32 bytes for each saved one.
constexpr size_t kLargestImage = size_t{32} << 20;
// Keys that fill a copy to its capacity hide half its bits, so several sets take turns.
constexpr unsigned kPaddings = 4;

class SavedLocator final : public Locator {
 public:
  SavedLocator(Target& target, Setting setting, const Seed& seed, Random& random)
      : target_(target), setting_(setting), seed_(seed), spare_(target.traits(), random) {
    method = Method::saved_bytes;
    const size_t size = image(spare_.next(setting.capacity), {}).size();
    skip_unless(size <= kLargestImage, "the saved bytes exceed 32 MiB: supply wilt_locate");
    side_ = std::max(2.0, std::round(std::cbrt(setting.capacity * kDensity / std::log(2))));
    batch = side_ * side_ * side_;
    skip_unless(setting.capacity >= 100, "a filter of under 100 keys is too small to read");
    const bool sized_by_keys =
        target.traits().built_once() &&
        image(spare_.next(side_ * side_), {}).size() + kMostHeaderGrowth < size;
    cost = sized_by_keys ? 1000 : 20;
    for (unsigned i = 0; i < (sized_by_keys ? kPaddings : 1); ++i) {
      add_background(sized_by_keys ? setting.capacity - side_ * side_ : 0);
    }
    learn_placement();
  }

  void locate(Keys keys, Positions& positions, unsigned) override {
    locate_in_parts(keys, positions, batch, 1);
  }

  void locate_fully(Keys keys, Positions& positions) override {
    locate_in_parts(keys, positions, batch / 8, 4);
  }

  BlockFills fills(Keys stored) override {
    const std::string full = image(stored, {});
    return count_fills(std::string_view(full).substr(std::min(growth_, full.size())), placement_,
                       inverted_);
  }

 private:
  struct Background {
    KeyList padding;
    std::string image;  // with the padding's bits alone
  };
  using Sightings = std::vector<std::vector<uint64_t>>;  // for each key, its bits in the image

  std::string image(Keys keys, Keys padding) {
    SampleFilter copy(target_, setting_, seed_, spare_);
    copy.add(keys);
    copy.add(padding);
    copy.seal();
    std::string bytes(room_, '\0');
    const size_t size = copy.filter().save(bytes.data(), bytes.size());
    if (size > room_) bytes = copy.filter().saved();
    bytes.resize(size <= room_ ? size : bytes.size());
    room_ = bytes.size() + kMostHeaderGrowth;
    return bytes;
  }

  void add_background(uint64_t padding_keys) {
    KeyList padding = spare_.take(padding_keys);
    const KeyList keys = spare_.take(side_ * side_);
    const std::string first = image(keys, padding);
    ChangeCounts churn;
    for (int i = 0; i < 32; ++i) churn.add(first, image(spare_.next(side_ * side_), padding));
    Background background{std::move(padding), churn.usual(first)};
    if (backgrounds_.empty()) {
      ChangeCounts noise;
      for (int i = 0; i < 48; ++i) {
        noise.add(background.image, image(spare_.next(side_ * side_), background.padding));
      }
      quiet_ = noise.quiet_range();
      spelling_.resize(quiet_.last + 1);
    }
    backgrounds_.push_back(std::move(background));
  }

  // Each digit has ten bits of a spelling: 0 until it is seen, then its value plus one, or kMany.
  void decode(const KeyList& cube, const Background& background, Sightings& sightings) {
    constexpr uint32_t kMany = 1023;
    std::vector<uint64_t> touched;
    KeyList slice;
    for (size_t digit = 0, weight = 1; digit < 3; ++digit, weight *= side_) {
      for (uint32_t value = 0; value < side_; ++value) {
        slice.clear();
        for (size_t run = value * weight; run < batch; run += weight * side_) {
          slice.append(cube.view().slice(run, weight));
        }
        for_each_change(background.image, image(slice, background.padding), [&](uint64_t bit) {
          if (!quiet_.holds(bit)) return;
          uint32_t& spelling = spelling_[bit];
          if (spelling == 0) touched.push_back(bit);
          spelling |= ((spelling >> (10 * digit)) == 0 ? value + 1 : kMany) << (10 * digit);
        });
      }
    }
    for (const uint64_t bit : touched) {
      const uint32_t spelling = std::exchange(spelling_[bit], 0);
      const uint32_t a = (spelling & kMany) - 1, b = (spelling >> 10 & kMany) - 1,
                     c = (spelling >> 20) - 1;
      if (std::max({a, b, c}) < side_) sightings[a + side_ * (b + side_ * c)].push_back(bit);
    }
  }

  // Appends the bits of a cube's worth of keys at most, as they lie in the image.
  void sight(Keys keys, unsigned rounds, Positions& seen) {
    sightings_.resize(batch);
    for (auto& bits : sightings_) bits.clear();
    for (unsigned round = 0; round < rounds; ++round) {
      for (const Background& background : backgrounds_) {
        KeyList cube(keys);
        cube.append(spare_.next(batch - keys.size()));
        decode(cube, background, sightings_);
      }
    }
    for (size_t key = 0; key < keys.size(); ++key) {
      std::vector<uint64_t>& bits = sightings_[key];
      std::sort(bits.begin(), bits.end());
      seen.bits.insert(seen.bits.end(), bits.begin(), std::unique(bits.begin(), bits.end()));
      seen.offsets.push_back(seen.bits.size());
    }
  }

  void locate_in_parts(Keys keys, Positions& positions, size_t part, unsigned rounds) {
    Positions seen;
    for (size_t first = 0; first < keys.size(); first += part) {
      sight(keys.slice(first, part), rounds, seen);
    }
    positions = {};
    for (size_t key = 0; key < seen.size(); ++key) {
      for (const uint64_t bit : seen[key]) {
        const uint64_t position = placement_.position(bit);
        if (position < layout.bits) positions.bits.push_back(position);
      }
      positions.offsets.push_back(positions.bits.size());
    }
  }

  void learn_placement() {
    KeyList keys;
    Positions seen;
    while (keys.size() < std::max<uint64_t>(setting_.capacity / 2, 2000)) {
      keys.append(spare_.next(batch));
      sight(keys.view().slice(keys.size() - batch), 1, seen);
    }
    skip_unless(2 * seen.bits.size() > keys.size(), "copies with one seed save unrelated bytes");
    BitRange used;
    for (const uint64_t bit : seen.bits) used.include(bit);
    placement_ = infer_placement(seen, used, 8 * backgrounds_[0].image.size());
    layout = placement_.layout;
    inverted_ = is_inverted(backgrounds_[0].image, seen);
    confirm_bits_stay_set(keys.view().slice(0, setting_.capacity / 4), seen);
  }

  // In a full filter, counters and fingerprints are not where they were in a sparse one. This also
  // finds by how much the header has grown.
  void confirm_bits_stay_set(Keys keys, const Positions& seen) {
    KeyList all = spare_.take(setting_.capacity - keys.size());
    all.append(keys);
    const std::string full = image(all, {});
    const auto end = seen.bits.begin() + seen.offsets[keys.size()];
    for (growth_ = 0; growth_ <= kMostHeaderGrowth; ++growth_) {
      const auto lost = std::count_if(seen.bits.begin(), end, [&](uint64_t bit) {
        return image_bit(full, bit + 8 * growth_) == inverted_;
      });
      if (lost * 100 <= end - seen.bits.begin()) return;
    }
    throw Skip("inserts do more than set bits in the saved bytes");
  }

  Target& target_;
  Setting setting_;
  Seed seed_;
  KeyStream spare_;
  size_t side_ = 0, room_ = 0, growth_ = 0;
  std::vector<Background> backgrounds_;
  BitRange quiet_;
  Placement placement_;
  bool inverted_ = false;
  std::vector<uint32_t> spelling_;
  Sightings sightings_;
};

}  // namespace

std::unique_ptr<Locator> locator_from_saved_bytes(Target& target, Setting setting, const Seed& seed,
                                                  Random& random) {
  skip_unless(target.traits().has(Operation::save),
              "neither wilt_locate nor wilt_save shows the bits");
  skip_unless(!target.traits().promised(WILT_SLOTS), "the filter keeps slots, not bits");
  return std::make_unique<SavedLocator>(target, setting, seed, random);
}

}  // namespace wilt
