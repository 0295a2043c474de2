// The sound Bloom filter that most planted bugs are a variation of.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <stdexcept>

#include "wilt/core/hashes/siphash.h"
#include "wilt/targets/adapter.h"
#include "wilt/targets/target.h"

namespace wilt::specimens {

inline uint64_t siphash(Key key, const Seed& seed) { return SipHash(seed)(key); }

inline void refuse_unless(bool acceptable) {
  if (!acceptable) throw std::invalid_argument("refused");
}

struct Shape {
  uint64_t bits = 0;
  uint64_t probes = 0;

  size_t words() const { return bits / 64 + 1; }
  bool operator==(const Shape&) const = default;
};

// The parts of a sound filter. A planted bug derives from this, and hides one of them.
struct Sound {
  static constexpr bool kClearChangesSalt = true;

  static Shape shape(uint64_t capacity, double rate) {
    const double probes = -std::log2(rate), bits = std::ceil(capacity * probes / std::log(2));
    refuse_unless(bits < 0x1p36);
    return {static_cast<uint64_t>(std::max(bits, 1.0)),
            static_cast<uint64_t>(std::max(std::round(probes), 1.0))};
  }
  static uint64_t hash(Key key, const Seed& seed) { return siphash(key, seed); }
  static uint64_t draw(uint64_t hash, uint64_t probe) {
    return scramble(hash + probe * 0x9e3779b97f4a7c15);
  }
  static uint64_t position(uint64_t hash, uint64_t probe, Shape shape) {
    return draw(hash, probe) % shape.bits;
  }
  static bool can_merge(Shape a, Shape b) { return a == b; }

  // Checks a header against the length of what follows it, and returns the shape to load.
  static Shape loaded(Shape shape, size_t words) {
    refuse_unless(shape.bits > 0 && shape.words() == words && shape.probes > 0 &&
                  shape.probes < 1100);
    return shape;
  }
};

template <class Parts = Sound>
class Bloom {
 public:
  static constexpr uint32_t promises = WILT_KEYED | WILT_CONCURRENT_LOOKUPS;

  Bloom(uint64_t capacity, double rate, const Seed& seed)
      : Bloom(Parts::shape(capacity, rate), seed) {}

  void insert(Key key) {
    const uint64_t hash = hash_of(key);
    for (uint64_t probe = 0; probe < shape_.probes; ++probe) {
      const uint64_t bit = Parts::position(hash, probe, shape_);
      words_[bit / 64] |= uint64_t{1} << bit % 64;
    }
  }

  bool contains(Key key) const {
    const uint64_t hash = hash_of(key);
    for (uint64_t probe = 0; probe < shape_.probes; ++probe) {
      const uint64_t bit = Parts::position(hash, probe, shape_);
      if ((words_[bit / 64] >> bit % 64 & 1) == 0) return false;
    }
    return true;
  }

  void clear() {
    std::fill(words_.begin(), words_.end(), 0);
    if (Parts::kClearChangesSalt) ++salt_;
  }

  // From the share of its bits that are set.
  double estimate() const {
    double set = 0;
    for (const uint64_t word : words_) set += std::popcount(word);
    return -std::log1p(-set / shape_.bits) * shape_.bits / shape_.probes;
  }

  bool merge(const Bloom& from) {
    if (seed_ != from.seed_ || salt_ != from.salt_ || !Parts::can_merge(shape_, from.shape_))
      return false;
    for (size_t i = 0; i < std::min(words_.size(), from.words_.size()); ++i)
      words_[i] |= from.words_[i];
    return true;
  }

  std::string save() const {
    const Shape header{shape_.bits, uint64_t{salt_} << 32 | shape_.probes};
    return std::string(bytes_of(header))
        .append(reinterpret_cast<const char*>(words_.data()), 8 * words_.size());
  }

  static Bloom load(std::string_view bytes, const Seed& seed) {
    Shape shape;
    refuse_unless(bytes.size() >= sizeof shape && bytes.size() % 8 == 0);
    std::memcpy(&shape, bytes.data(), sizeof shape);
    bytes.remove_prefix(sizeof shape);
    Bloom filter(Parts::loaded({shape.bits, shape.probes & UINT32_MAX}, bytes.size() / 8), seed);
    filter.salt_ = shape.probes >> 32;
    bytes.copy(reinterpret_cast<char*>(filter.words_.data()), 8 * filter.words_.size());
    return filter;
  }

 protected:
  Bloom(Shape shape, const Seed& seed) : shape_(shape), seed_(seed), words_(shape.words()) {}

  uint64_t hash_of(Key key) const {
    const uint64_t hash = Parts::hash(key, seed_);
    return salt_ == 0 ? hash : scramble(hash ^ scramble(salt_));
  }

  Shape shape_;
  Seed seed_;
  uint32_t salt_ = 0;
  std::vector<uint64_t> words_;
};

// The base of a bug that replaces a whole call. `Self` is that bug.
template <class Self>
struct Variant : Bloom<> {
  using Bloom::Bloom;

  static Self load(std::string_view bytes, const Seed& seed) {
    Self filter(1, 0.5, seed);
    static_cast<Bloom&>(filter) = Bloom::load(bytes, seed);
    return filter;
  }
};

}  // namespace wilt::specimens
