// The locator that compares saved bytes.
//
// Saving a copy for each key would cost the filter's whole size a key. Instead, a batch of q^3 keys
// is numbered with three digits in base q, and one copy is saved for each value of each digit, with
// the q^2 keys that have it. A bit that only one of the keys sets shows in one copy a digit, and
// those three copies give the key's number. All copies hold equally many keys, so counters and the
// filter's size are the same in each.
#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>

#include "wilt/checking/layout/image.h"
#include "wilt/checking/layout/locator.h"
#include "wilt/checking/sample_filter.h"

namespace wilt {
namespace {

// The keys of one batch set this share of the bits, and so lose as much of theirs to each other.
constexpr double kDensity = 1.0 / 24;
// Decoding takes 24 bytes for each saved one.
constexpr size_t kLargestImage = size_t{32} << 20;
// Keys that fill a copy to its capacity hide half its bits, so several sets take turns.
constexpr unsigned kPaddings = 4;
// In a smaller filter, the array is too short to be told from its header.
constexpr uint64_t kLeastCapacity = 100;
// Of locating one key, where wilt_locate is 1. Padding makes each copy as dear as a full filter.
constexpr unsigned kCost = 20, kCostWithPadding = 1000;

constexpr size_t kDigits = 3;

// The digits of the key that sets one bit, as far as the copies have shown them.
class KeyNumber {
 public:
  static constexpr double kLargestBase = UINT8_MAX - 1;

  bool is_blank() const { return digits_ == Digits{}; }

  // The bit shows in the copy for this value of this digit.
  void note(size_t digit, size_t value) {
    digits_[digit] = digits_[digit] == kUnseen ? value + 1 : kSeveral;
  }

  // Nothing unless each digit was seen with just one value.
  std::optional<size_t> in_base(size_t base) const {
    size_t number = 0;
    for (size_t digit = kDigits; digit-- > 0;) {
      if (digits_[digit] == kUnseen || digits_[digit] == kSeveral) return std::nullopt;
      number = number * base + digits_[digit] - 1;
    }
    return number;
  }

 private:
  using Digits = std::array<uint8_t, kDigits>;  // each is one of these two, or its value plus one
  static constexpr uint8_t kUnseen = 0, kSeveral = UINT8_MAX;

  Digits digits_{};
};

class SavedLocator final : public Locator {
 public:
  SavedLocator(Target& target, Setting setting, const Seed& seed, Random& random)
      : target_(target), setting_(setting), seed_(seed), spare_(target.traits(), random) {
    method = Method::saved_bytes;
    const size_t size = image(spare_.next(setting.capacity), {}).size();
    skip_unless(size <= kLargestImage, "the saved bytes exceed 32 MiB: supply wilt_locate");
    base_ = std::clamp(std::round(std::cbrt(setting.capacity * kDensity / std::log(2))), 2.0,
                       KeyNumber::kLargestBase);
    batch = base_ * base_ * base_;
    skip_unless(setting.capacity >= kLeastCapacity,
                "a filter of under 100 keys is too small to read");
    const bool sized_by_keys =
        target.traits().built_once() &&
        image(spare_.next(base_ * base_), {}).size() + kMostHeaderGrowth < size;
    cost = sized_by_keys ? kCostWithPadding : kCost;
    for (unsigned i = 0; i < (sized_by_keys ? kPaddings : 1); ++i) {
      add_background(sized_by_keys ? setting.capacity - base_ * base_ : 0);
    }
    learn_placement();
  }

  void locate(Keys keys, Positions& positions, unsigned) override {
    locate_in_parts(keys, positions, batch, 1);
  }

  void locate_fully(Keys keys, Positions& positions) override {
    // Each round mixes the keys with others, so a bit is seldom hidden in all of them.
    constexpr unsigned kRounds = 4, kPartsOfABatch = 8;
    locate_in_parts(keys, positions, batch / kPartsOfABatch, kRounds);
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
  using BitsByKey = std::vector<std::vector<uint64_t>>;  // for each key, its bits in the image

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

  // A copy without keys would have other counters, so its image is found as a vote among copies.
  void add_background(uint64_t padding_keys) {
    // Enough to tell a bit that changes half of the time from one that seldom does.
    constexpr int kVotes = 32, kComparisons = 48;
    KeyList padding = spare_.take(padding_keys);
    const KeyList keys = spare_.take(base_ * base_);
    const std::string first = image(keys, padding);
    ChangeCounts changes;
    for (int i = 0; i < kVotes; ++i) changes.add(first, image(spare_.next(base_ * base_), padding));
    Background background{std::move(padding), changes.usual(first)};
    if (backgrounds_.empty()) {
      ChangeCounts noise;
      for (int i = 0; i < kComparisons; ++i) {
        noise.add(background.image, image(spare_.next(base_ * base_), background.padding));
      }
      quiet_ = noise.quiet_range();
      numbers_.resize(quiet_.last + 1);
    }
    backgrounds_.push_back(std::move(background));
  }

  // The keys of a batch whose numbers have this value in this digit.
  KeyList keys_with(const KeyList& keys, size_t digit, size_t value) const {
    size_t run = 1;  // they lie in runs of base^digit
    for (size_t i = 0; i < digit; ++i) run *= base_;
    KeyList chosen;
    for (size_t first = value * run; first < batch; first += run * base_) {
      chosen.append(keys.view().slice(first, run));
    }
    return chosen;
  }

  // Adds to bits_by_key_ each bit that just one key of this whole batch sets.
  void decode(const KeyList& keys, const Background& background) {
    std::vector<uint64_t> changed;
    for (size_t digit = 0; digit < kDigits; ++digit) {
      for (size_t value = 0; value < base_; ++value) {
        const std::string copy = image(keys_with(keys, digit, value), background.padding);
        for_each_change(background.image, copy, [&](uint64_t bit) {
          if (!quiet_.holds(bit)) return;
          if (numbers_[bit].is_blank()) changed.push_back(bit);
          numbers_[bit].note(digit, value);
        });
      }
    }
    for (const uint64_t bit : changed) {
      if (const auto key = numbers_[bit].in_base(base_)) bits_by_key_[*key].push_back(bit);
      numbers_[bit] = {};
    }
  }

  // Appends the bits of one batch of keys at most, as they lie in the image.
  void read_bits(Keys keys, unsigned rounds, Positions& seen) {
    bits_by_key_.resize(batch);
    for (auto& bits : bits_by_key_) bits.clear();
    for (unsigned round = 0; round < rounds; ++round) {
      for (const Background& background : backgrounds_) {
        KeyList whole(keys);
        whole.append(spare_.next(batch - keys.size()));
        decode(whole, background);
      }
    }
    for (size_t key = 0; key < keys.size(); ++key) {
      std::vector<uint64_t>& bits = bits_by_key_[key];
      std::sort(bits.begin(), bits.end());
      seen.bits.insert(seen.bits.end(), bits.begin(), std::unique(bits.begin(), bits.end()));
      seen.offsets.push_back(seen.bits.size());
    }
  }

  void locate_in_parts(Keys keys, Positions& positions, size_t part, unsigned rounds) {
    Positions seen;
    for (size_t first = 0; first < keys.size(); first += part) {
      read_bits(keys.slice(first, part), rounds, seen);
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
    // Half the capacity meets nearly every block, and a small array gets more.
    constexpr uint64_t kFewestKeys = 2000;
    while (keys.size() < std::max(setting_.capacity / 2, kFewestKeys)) {
      keys.append(spare_.next(batch));
      read_bits(keys.view().slice(keys.size() - batch), 1, seen);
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
    constexpr double kMostLost =
        0.01;  // a few bits of the header may have been taken for the keys'
    KeyList all = spare_.take(setting_.capacity - keys.size());
    all.append(keys);
    const std::string full = image(all, {});
    const auto end = seen.bits.begin() + seen.offsets[keys.size()];
    for (growth_ = 0; growth_ <= kMostHeaderGrowth; ++growth_) {
      const auto lost = std::count_if(seen.bits.begin(), end, [&](uint64_t bit) {
        return image_bit(full, bit + 8 * growth_) == inverted_;
      });
      if (lost <= kMostLost * (end - seen.bits.begin())) return;
    }
    throw Skip(kNotOnlyBits);
  }

  Target& target_;
  Setting setting_;
  Seed seed_;
  KeyStream spare_;
  size_t base_ = 0;    // q
  size_t room_ = 0;    // for the next image, so that one call of wilt_save suffices
  size_t growth_ = 0;  // of the header, in bytes, when the filter is full
  std::vector<Background> backgrounds_;
  BitRange quiet_;
  Placement placement_;
  bool inverted_ = false;
  std::vector<KeyNumber> numbers_;  // for each bit of the image; blank between batches
  BitsByKey bits_by_key_;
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
