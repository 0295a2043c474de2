// A sound Bloom filter that counts its keys and shrinks, and one that takes a lock.
#pragma once

#include <memory>
#include <mutex>

#include "wilt/targets/zoo/bloom.h"

namespace wilt::specimens {

struct PowerOfTwoBits : Sound {
  static Shape shape(uint64_t capacity, double rate) {
    const Shape shape = Sound::shape(capacity, rate);
    return {std::bit_ceil(std::max<uint64_t>(shape.bits, 64)), shape.probes};
  }
};

// The parts of Folding. A planted bug derives from this, and hides one of them.
struct SoundFolding {
  static constexpr bool kLoadsCapacity = true;
  static constexpr uint64_t kLeastRoomToFold = 2;  // times the keys that it holds
  static size_t words_folded(size_t half) { return half; }
};

// It counts the keys that it did not seem to have, and refuses more than its capacity of those. A
// rebuild lays the halves of the array over each other, if half the capacity is enough.
template <class Parts = SoundFolding>
class Folding : Bloom<PowerOfTwoBits> {
 public:
  using Bloom::contains, Bloom::promises;

  Folding(uint64_t capacity, double rate, const Seed& seed)
      : Bloom(capacity, rate, seed), load_{capacity, 0} {}

  bool insert(Key key) {
    if (contains(key)) return true;
    if (load_.keys >= load_.capacity) return false;
    Bloom::insert(key);
    ++load_.keys;
    return true;
  }

  double count() const { return load_.keys; }

  void clear() {
    Bloom::clear();
    load_.keys = 0;
  }

  bool merge(const Folding& from) {
    if (!Bloom::merge(from)) return false;
    load_.keys += from.load_.keys;
    return true;
  }

  void rebuild() {
    const size_t half = shape_.bits / 128;
    if (half == 0 || Parts::kLeastRoomToFold * load_.keys > load_.capacity) return;
    for (size_t i = 0; i < Parts::words_folded(half); ++i) words_[i] |= words_[half + i];
    shape_.bits /= 2;
    words_.resize(shape_.words());
    load_.capacity /= 2;
  }

  std::string save() const { return std::string(bytes_of(load_)) + Bloom::save(); }

  static Folding load(std::string_view bytes, const Seed& seed) {
    refuse_unless(bytes.size() >= sizeof(Load));
    Folding filter(1, 0.5, seed);
    static_cast<Bloom&>(filter) = Bloom::load(bytes.substr(sizeof(Load)), seed);
    refuse_unless(std::has_single_bit(filter.shape_.bits));
    filter.load_ = load_word<Load>(bytes.data());
    if (!Parts::kLoadsCapacity) filter.load_.capacity = filter.load_.keys;
    return filter;
  }

 private:
  struct Load {
    uint64_t capacity, keys;
  } load_;
};

// Saves the bits behind their checksum.
template <bool kHoldsLock = true>
class Locked : Bloom<> {
 public:
  static constexpr uint32_t promises =
      WILT_KEYED | WILT_CONCURRENT_LOOKUPS | WILT_CONCURRENT_INSERTS | WILT_CONCURRENT_SAVES;

  Locked(uint64_t capacity, double rate, const Seed& seed) : Bloom(capacity, rate, seed) {}

  void insert(Key key) {
    const std::lock_guard lock(*mutex_);
    Bloom::insert(key);
  }

  bool contains(Key key) const {
    const std::lock_guard lock(*mutex_);
    return Bloom::contains(key);
  }

  double count() const { return estimate(); }

  std::string save() const {
    std::unique_lock lock(*mutex_);
    const std::string checksum(bytes_of(siphash(Bloom::save(), seed_)));
    if (!kHoldsLock) lock.unlock();
    return checksum + Bloom::save();
  }

  static Locked load(std::string_view bytes, const Seed& seed) {
    refuse_unless(bytes.size() > 8 && load_word(bytes.data()) == siphash(bytes.substr(8), seed));
    Locked filter(1, 0.5, seed);
    static_cast<Bloom&>(filter) = Bloom::load(bytes.substr(8), seed);
    return filter;
  }

 private:
  std::unique_ptr<std::mutex> mutex_ = std::make_unique<std::mutex>();
};

}  // namespace wilt::specimens
