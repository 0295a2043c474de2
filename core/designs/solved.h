// The `solved` design: where a hash goes, and what is asked of it there.
//
// A bucket holds rows of r bits. A key's coefficients select some of them, and the builder solves
// for rows such that each key's selection XORs to its fingerprint. The fingerprint of any other key
// has nothing to do with its selection, so it matches with chance 2^-r whatever the rows are.
//
// A bucket is offered more keys than it has rows, and takes those ranked below its threshold. The
// others go on to the next layer, which is a fifth as large. What the last layer refuses is kept
// whole, in the stash.
//
// The rows are those of ribbon filters (Dillinger and Walzer), and the layers are the bumping of
// Dillinger, Hübschle-Schneider, Sanders and Walzer.
#pragma once

#include <algorithm>
#include <vector>

#include "wilt/core/detail/storage.h"

namespace wilt::detail::solved {

inline constexpr unsigned kBlockBytes = 64;  // a cache line
inline constexpr unsigned kLeastRowBits = 2, kMostRowBits = 48;
inline constexpr unsigned kMostRows = 64;  // a key's coefficients are one word

// A threshold is a byte, from 0, which refuses every rank, to kRanks, which refuses none.
inline constexpr unsigned kRankBits = 7, kRanks = 1 << kRankBits, kThresholdBits = 8;
inline constexpr unsigned kVariantBits = 3, kVariants = 1 << kVariantBits;

// Any odd numbers without structure would do. These are from the golden ratio, and from the cube
// roots of primes.
inline constexpr uint64_t kLayerFactor = 0x9e3779b97f4a7c15;
inline constexpr uint64_t kFingerprintFactor = 0xe49b69c19ef14ad3;
inline constexpr uint64_t kCoefficientFactor = 0xefbe4786384f25e3;
inline constexpr uint64_t kMixOffset = 0x9bdc06a725c71235;  // or the hash 0 would select no rows
inline constexpr uint32_t kVariantStep = 0x0fc19dc6;  // even, so that each variant's factor is odd

// The last two bytes of a bucket. Rows may reach into the bits below the variant.
struct Trailer {
  static constexpr unsigned kVariantShift = 8 - kVariantBits;

  static Trailer of(unsigned threshold, unsigned variant) {
    return {threshold << 8 | variant << kVariantShift};
  }
  unsigned threshold() const { return bits >> 8; }
  unsigned variant() const { return bits >> kVariantShift & (kVariants - 1); }

  // The builder and the lookups all go by this, so that no key can be lost between them.
  bool takes(unsigned rank) const { return rank < threshold(); }

  uint32_t bits;
};

// A bucket has its rows end to end, and then its trailer. It is a whole block, or the half or
// quarter of one where that would have too many rows.
struct Geometry {
  constexpr explicit Geometry(unsigned row_bits)
      : row_bits(row_bits),
        bytes(row_bits >= 8 ? kBlockBytes : kBlockBytes / (row_bits >= 4 ? 2 : 4)),
        rows((8 * bytes - kVariantBits - kThresholdBits) / row_bits) {}

  constexpr unsigned buckets_per_block() const { return kBlockBytes / bytes; }
  constexpr uint64_t row_mask() const { return (uint64_t{1} << row_bits) - 1; }

  Trailer trailer(const uint8_t* bucket) const { return {load_word<uint16_t>(bucket + bytes - 2)}; }

  uint64_t row(const uint8_t* bucket, unsigned index) const {
    const unsigned bit = index * row_bits, at = std::min(bit / 8, bytes - 8);
    return load_word(bucket + at) >> (bit - 8 * at) & row_mask();
  }

  unsigned row_bits, bytes, rows;
};

// The rows that the coefficients' bits select must XOR to the fingerprint.
struct Equation {
  uint64_t coefficients, fingerprint;
};

// With products alone, sums among a weak hash's values would become sums among the equations.
inline uint64_t mix(uint64_t hash) {
  const uint64_t product = hash * kLayerFactor;
  return product ^ product >> 32 ^ kMixOffset;
}

inline Equation equation_of(uint64_t mixed, unsigned variant, Geometry geometry) {
  const uint64_t variant_factor = kCoefficientFactor + uint64_t{variant} * kVariantStep;
  return {mixed * variant_factor >> (64 - geometry.rows),
          mixed * kFingerprintFactor >> (64 - geometry.row_bits)};
}

// A hash's bucket in one layer, and its rank there.
struct Spot {
  uint8_t* bucket;
  unsigned rank;
};

// Each layer has four fifths of the buckets that are left, so the shape alone fixes them all.
class Layer {
 public:
  static constexpr uint64_t kMostBlocks = 1 << 30;  // so that 32 bits can count a layer's buckets

  Layer(const View& view, Geometry geometry)
      : first_(view.bytes), bucket_shift_(std::countr_zero(geometry.bytes)) {
    take_share(view.shape.blocks * geometry.buckets_per_block());
  }

  bool exists() const { return buckets_ > 0; }
  uint64_t buckets() const { return buckets_; }
  uint8_t* bucket(uint64_t index) const { return first_ + (index << bucket_shift_); }

  void advance() {
    first_ = bucket(buckets_);
    factor_ *= kLayerFactor;
    take_share(later_buckets_);
  }

  // Hashes in the order of hash * factor() are in the order of their buckets, and then of rank.
  uint64_t factor() const { return factor_; }

  // That product, as a fraction of the buckets: the whole part, and the first bits after the point.
  // It is multiplied in halves, which vectors can do.
  Spot spot(uint64_t hash) const {
    const uint64_t product = hash * factor_;
    const uint64_t place = (product >> 32) * buckets_ + ((product & UINT32_MAX) * buckets_ >> 32);
    return {bucket(place >> 32), static_cast<uint32_t>(place) >> (32 - kRankBits)};
  }

 private:
  void take_share(uint64_t left) {
    constexpr uint64_t kShrinkage = 5;  // less would save a little space, and read more lines
    later_buckets_ = left <= 1 ? 0 : (left + kShrinkage - 1) / kShrinkage;
    buckets_ = left - later_buckets_;
  }

  uint8_t* first_;
  unsigned bucket_shift_;
  uint32_t buckets_ = 0, later_buckets_ = 0;
  uint64_t factor_ = kLayerFactor;
};

inline bool is_taken(Spot spot, Geometry geometry) {
  return geometry.trailer(spot.bucket).takes(spot.rank);
}

// The bucket that answers for a hash, or null if the stash does.
inline const uint8_t* bucket_of(const View& view, Geometry geometry, uint64_t hash) {
  for (Layer layer(view, geometry); layer.exists(); layer.advance()) {
    const Spot spot = layer.spot(hash);
    if (is_taken(spot, geometry)) return spot.bucket;
  }
  return nullptr;
}

// The stash follows the blocks, in ascending order. `read` is told of each entry that is read.
template <class Read>
bool search_stash(const View& view, uint64_t hash, Read read) {
  for (uint64_t low = 0, high = view.shape.stashed; low < high;) {
    const uint64_t middle = (low + high) / 2;
    read(middle);
    const uint64_t entry = load_word(view.metadata() + 8 * middle);
    if (entry == hash) return true;
    if (entry < hash) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return false;
}

// Stores distinct hashes, which are in the first layer's order, in the shape's blocks and a stash.
Storage build(const Shape& shape, std::span<const uint64_t> hashes);

Kernels kernels(const Shape& shape);

Health health(const View& view, double false_alarm);

}  // namespace wilt::detail::solved
