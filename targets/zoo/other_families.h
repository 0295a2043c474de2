// Sound filters that are no plain Bloom filters, each with the switches for its planted bugs.
#pragma once

#include <array>
#include <bit>
#include <numeric>

#include "wilt/targets/zoo/bloom.h"

namespace wilt::specimens {

// Four-bit counters. One that reaches its limit must stay there.
template <bool kSaturates = true, bool kRemoves = true>
class Counting {
 public:
  static constexpr uint32_t promises = WILT_KEYED;

  Counting(uint64_t capacity, double rate, const Seed& seed)
      : shape_(Sound::shape(capacity, rate)), seed_(seed) {
    refuse_unless(shape_.bits < uint64_t{1} << 30);
    counters_.resize(shape_.bits);
  }

  void insert(Key key) { add(key, 1); }
  bool remove(Key key) {
    if (kRemoves) add(key, -1);
    return true;
  }
  double count() const {
    return std::accumulate(counters_.begin(), counters_.end(), 0.0) / shape_.probes;
  }
  bool contains(Key key) const {
    const uint64_t hash = siphash(key, seed_);
    for (uint64_t probe = 0; probe < shape_.probes; ++probe) {
      if (counters_[Sound::position(hash, probe, shape_)] == 0) return false;
    }
    return true;
  }

 private:
  void add(Key key, int step) {
    const uint64_t hash = siphash(key, seed_);
    for (uint64_t probe = 0; probe < shape_.probes; ++probe) {
      uint8_t& counter = counters_[Sound::position(hash, probe, shape_)];
      if (counter < 15 || !kSaturates) counter = (counter + step) & 15;
    }
  }

  Shape shape_;
  Seed seed_;
  std::vector<uint8_t> counters_;
};

// The parts of a sound cuckoo filter. A planted bug derives from this, and hides one of them.
struct SoundCuckoo {
  static constexpr bool kStoresEachCopy = true, kUndoesEvictions = true;
  static constexpr size_t kMostEvictions = 200;
  static size_t slots_in_use() { return 4; }
  static uint64_t remix(uint64_t hash) { return scramble(hash); }  // for the fingerprint
  static uint64_t hash(Key key, const Seed& seed) { return siphash(key, seed); }
};

// Buckets of four fingerprints, sized to be 94% full at most.
template <class Parts = SoundCuckoo>
class Cuckoo {
 public:
  static constexpr uint32_t promises = WILT_KEYED | WILT_SLOTS;

  Cuckoo(uint64_t capacity, double rate, const Seed& seed) : seed_(seed) {
    refuse_unless(rate > 1e-8 && capacity < uint64_t{1} << 27);
    fingerprints_ = std::ceil(8 / rate);
    buckets_.resize(std::bit_ceil(capacity / 4 + capacity / 64 + 1));
  }

  bool insert(Key key) {
    if (!Parts::kStoresEachCopy && contains(key)) return true;
    auto [bucket, print] = place(key);
    std::vector<uint32_t*> evicted;
    while (evicted.size() < Parts::kMostEvictions) {
      if (uint32_t* free = find(bucket, print, 0)) {
        *free = print;
        ++count_;
        return true;
      }
      evicted.push_back(
          &buckets_[bucket][scramble(print + evicted.size()) % Parts::slots_in_use()]);
      std::swap(print, *evicted.back());
      bucket = other(bucket, print);
    }
    for (; Parts::kUndoesEvictions && !evicted.empty(); evicted.pop_back())
      std::swap(print, *evicted.back());
    return false;
  }

  bool contains(Key key) {
    const auto [bucket, print] = place(key);
    return find(bucket, print, print) != nullptr;
  }

  bool remove(Key key) {
    const auto [bucket, print] = place(key);
    uint32_t* slot = find(bucket, print, print);
    if (slot == nullptr) return false;
    *slot = 0;
    --count_;
    return true;
  }

  double count() const { return count_; }

 private:
  std::pair<size_t, uint32_t> place(Key key) const {
    const uint64_t hash = Parts::hash(key, seed_);
    return {hash % buckets_.size(), 1 + Parts::remix(hash) % fingerprints_};
  }
  size_t other(size_t bucket, uint32_t print) const {
    return (bucket ^ scramble(print)) % buckets_.size();
  }

  uint32_t* find(size_t bucket, uint32_t print, uint32_t wanted) {
    for (const size_t index : {bucket, other(bucket, print)}) {
      for (uint32_t& slot : std::span(buckets_[index]).first(Parts::slots_in_use())) {
        if (slot == wanted) return &slot;
      }
    }
    return nullptr;
  }

  Seed seed_;
  uint64_t fingerprints_, count_ = 0;
  std::vector<std::array<uint32_t, 4>> buckets_;
};

// The parts of a sound xor filter.
struct SoundXor {
  static uint64_t hash(Key key, const Seed& seed) { return siphash(key, seed); }
  static void drop_repeats(std::vector<uint64_t>& hashes) {
    std::sort(hashes.begin(), hashes.end());
    hashes.erase(std::unique(hashes.begin(), hashes.end()), hashes.end());
  }
  static size_t rounded(size_t third) { return third > 4096 ? (third + 255) / 256 * 256 : third; }
};

// Three slots whose XOR is the key's fingerprint, found by peeling.
template <class Parts = SoundXor>
class Xor {
 public:
  static constexpr uint32_t promises = WILT_KEYED;

  Xor(uint64_t, double rate, const Seed& seed) : seed_(seed) {
    refuse_unless(rate > 1e-9);
    mask_ = std::bit_ceil(static_cast<uint64_t>(std::ceil(1 / rate))) - 1;
  }

  void insert(Key key) { hashes_.push_back(Parts::hash(key, seed_)); }

  bool seal() {
    Parts::drop_repeats(hashes_);
    third_ = Parts::rounded((1.23 * hashes_.size() + 32) / 3 + 1);
    while (++attempt_ <= 100) {
      if (build()) return true;
    }
    return false;
  }

  bool contains(Key key) const { return residue(Parts::hash(key, seed_)) == 0; }
  double count() const { return hashes_.size(); }

 private:
  std::array<size_t, 3> slots(uint64_t hash) const {
    const auto slot = [&](uint64_t i) {
      return i * third_ + Sound::draw(hash, 3 * attempt_ + i) % third_;
    };
    return {slot(0), slot(1), slot(2)};
  }

  uint32_t residue(uint64_t hash) const {
    const auto [a, b, c] = slots(hash);
    return (scramble(hash) ^ table_[a] ^ table_[b] ^ table_[c]) & mask_;
  }

  bool build() {
    std::vector<std::pair<uint64_t, uint32_t>> cells(3 * third_);  // the XOR and number of hashes
    std::vector<size_t> lonely;
    const auto toggle = [&](uint64_t hash, int step) {
      for (const size_t slot : slots(hash)) {
        cells[slot].first ^= hash;
        if ((cells[slot].second += step) == 1) lonely.push_back(slot);
      }
    };
    for (const uint64_t hash : hashes_) toggle(hash, 1);
    std::vector<std::pair<uint64_t, size_t>> peeled;
    while (!lonely.empty()) {
      const size_t slot = lonely.back();
      lonely.pop_back();
      if (cells[slot].second == 1) toggle(peeled.emplace_back(cells[slot].first, slot).first, -1);
    }
    table_.assign(cells.size(), 0);
    for (size_t i = peeled.size(); i-- > 0;) table_[peeled[i].second] = residue(peeled[i].first);
    return peeled.size() == hashes_.size();
  }

  Seed seed_;
  uint32_t mask_;
  size_t third_ = 0;
  uint64_t attempt_ = 0;
  std::vector<uint64_t> hashes_;
  std::vector<uint32_t> table_;
};

// A chain of Bloom filters, each twice as large as the last and with half its rate.
template <bool kTightens = true>
class Growing {
 public:
  static constexpr uint32_t promises = WILT_KEYED | WILT_GROWS;

  Growing(uint64_t capacity, double rate, const Seed& seed)
      : capacity_(std::max<uint64_t>(capacity, 20)),
        rate_(kTightens ? rate / 2 : rate),
        seed_(seed) {
    stages_.emplace_back(capacity_, rate_, seed_);
  }

  void insert(Key key) {
    if (contains(key)) return;
    if (held_++ == capacity_) {
      held_ = 1;
      rate_ = kTightens ? std::max(rate_ / 2, 1e-300) : rate_;
      stages_.emplace_back(capacity_ *= 2, rate_,
                           draw_seed(Random(stages_.size(), bytes_of(seed_))));
    }
    stages_.back().insert(key);
  }

  bool contains(Key key) const {
    return std::any_of(stages_.begin(), stages_.end(),
                       [key](const Bloom<>& stage) { return stage.contains(key); });
  }

  double count() const {
    double keys = 0;
    for (const Bloom<>& stage : stages_) keys += stage.estimate();
    return keys;
  }

 private:
  uint64_t capacity_, held_ = 0;
  double rate_;
  Seed seed_;
  std::vector<Bloom<>> stages_;
};

}  // namespace wilt::specimens
