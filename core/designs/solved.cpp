// The `solved` design as the rest of the library sees it, and its sizing.
#include "wilt/core/designs/solved.h"

#include <cmath>
#include <string>

#include "wilt/core/designs/design.h"
#include "wilt/core/designs/sorting.h"
#include "wilt/core/load_error.h"

namespace wilt::detail {
namespace solved {
namespace {

// The mean number of keys in a bucket, when its layer keeps four fifths of them. Rows stay empty
// where too few keys come, where ranks tie, and where no variant solves all. The two numbers are
// fitted to builds of every geometry, and err on the safe side.
double keys_per_bucket(Geometry geometry) { return geometry.rows - 0.46 - 4.0 / geometry.rows; }

// Enough that random keys seldom leave any for the stash.
uint64_t blocks_for(uint64_t keys, unsigned row_bits) {
  const Geometry geometry(row_bits);
  if (keys < geometry.rows) return 1;
  const double buckets = keys / keys_per_bucket(geometry);
  // A bucket's keys vary with a standard deviation of about 1.3. Allow for three of the sum's.
  const double spare = 3 * 1.3 * std::sqrt(buckets) / geometry.rows + 0.5;
  return std::ceil((buckets + spare) / geometry.buckets_per_block());
}

unsigned row_bits_for(const SizeRequest& request, double rate) {
  // ilogb() rounds the logarithm down, exactly.
  const uint64_t needed = -std::ilogb(rate);
  if (needed > request.probes.most) {
    throw std::invalid_argument("solved needs " + std::to_string(needed) +
                                " hashes for this rate, and may take only " +
                                std::to_string(request.probes.most));
  }
  return std::max(needed, request.probes.least);
}

uint64_t first_bit_of(const View& view, const uint8_t* bucket) { return 8 * (bucket - view.bytes); }

class Solved final : public DesignSpec, BuildSteps {
 public:
  std::string_view name() const override { return "solved"; }

  DesignLimits limits() const override {
    return {.block_bits = {8 * kBlockBytes, 8 * kBlockBytes},
            .probes = {kLeastRowBits, kMostRowBits},
            .most_blocks = Layer::kMostBlocks,
            .most_stashed = kMostKeys};
  }

  uint64_t bytes(const Shape& shape) const override {
    return shape.blocks * kBlockBytes + 8 * shape.stashed;
  }

  Shape shape_for_rate(const SizeRequest& request, double rate) const override {
    Shape shape = request.smallest;
    shape.hashes = row_bits_for(request, rate);
    shape.blocks = blocks_for(shape.capacity, shape.hashes);
    return shape;
  }

  Shape shape_for_bits(const SizeRequest& request, double bits_per_key) const override {
    Shape shape = request.smallest;
    shape.blocks = std::max<uint64_t>(1, shape.capacity * bits_per_key / shape.block_bits);
    for (shape.hashes = request.probes.most; shape.hashes >= request.probes.least; --shape.hashes) {
      if (blocks_for(shape.capacity, shape.hashes) <= shape.blocks) return shape;
    }
    throw std::invalid_argument("solved cannot fit " + std::to_string(request.probes.least) +
                                " hashes in so few bits a key: give it more bits");
  }

  Cost cost_of_rate(const SizeRequest& request, double rate) const override {
    const Geometry geometry(row_bits_for(request, rate));
    return {8 * geometry.bytes / keys_per_bucket(geometry), geometry.row_bits};
  }

  double expected_rate(const Shape& shape) const override {
    return std::exp2(-1.0 * shape.probes());
  }

  // Or asking for exactly 2^-r would cost a whole further bit.
  double rate_tolerance() const override { return 1e-4; }

  Kernels kernels(const Shape& shape) const override { return solved::kernels(shape); }

  const BuildSteps* build_steps() const override { return this; }

  void sort_distinct(std::vector<uint64_t>& hashes) const override {
    sort_by_product(hashes, kLayerFactor);
  }

  Storage build(const Shape& shape, std::span<const uint64_t> hashes) const override {
    Shape enough = shape;
    enough.blocks = std::max(shape.blocks, blocks_for(hashes.size(), shape.probes()));
    enough.stashed = 0;
    return solved::build(enough, hashes);
  }

  void check_loaded(const View& view) const override {
    const uint8_t* stash = view.metadata();
    for (uint64_t i = 1; i < view.shape.stashed; ++i) {
      if (load_word(stash + 8 * (i - 1)) < load_word(stash + 8 * i)) continue;
      throw LoadError("the saved filter is damaged: its stash is out of order");
    }
  }

  Health health(const View& view, double false_alarm) const override {
    return solved::health(view, false_alarm);
  }

  // The stash counts with the last block.
  Placement place(const View& view, uint64_t hash) const override {
    const Geometry geometry(view.shape.probes());
    const uint8_t* bucket = bucket_of(view, geometry, hash);
    if (bucket == nullptr) return {view.shape.blocks - 1, true};
    return {first_bit_of(view, bucket) / view.shape.block_bits,
            bucket != Layer(view, geometry).spot(hash).bucket};
  }

  // One bit stands for a whole bucket, or for an entry of the stash.
  std::vector<uint64_t> bits_read(const View& view, uint64_t hash) const override {
    const Geometry geometry(view.shape.probes());
    std::vector<uint64_t> bits;
    for (Layer layer(view, geometry); layer.exists(); layer.advance()) {
      const Spot spot = layer.spot(hash);
      bits.push_back(first_bit_of(view, spot.bucket));
      if (is_taken(spot, geometry)) return bits;
    }
    search_stash(view, hash,
                 [&](uint64_t entry) { bits.push_back(view.shape.array_bits() + 64 * entry); });
    return bits;
  }
};

}  // namespace
}  // namespace solved

const DesignSpec& solved_spec() {
  static const solved::Solved spec;
  return spec;
}

}  // namespace wilt::detail
