// The builder of `solved`. Each layer is one pass over its keys, and nothing is ever begun again,
// so no choice of keys can make it fail.
#include <array>
#include <iterator>

#include "wilt/core/designs/solved.h"
#include "wilt/core/designs/sorting.h"
#include "wilt/core/detail/parallel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "wilt/core/designs/solved_builder.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace wilt::detail::solved::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// The equations of one bucket.
class System {
 public:
  explicit System(Geometry geometry) : geometry_(geometry) {}

  // Gauss-Jordan elimination of at most `rows` keys, in order. Stops at the first whose
  // coefficients depend on those before it, and returns how many came before.
  size_t solve(std::span<const uint64_t> hashes, unsigned variant) {
    const size_t count = hashes.size();
    for (size_t i = 0; i < count; ++i) {
      const Equation equation = equation_of(mix(hashes[i]), variant, geometry_);
      coefficients_[i] = equation.coefficients;
      fingerprints_[i] = equation.fingerprint;
    }
    for (size_t i = 0; i < count; ++i) {
      if (coefficients_[i] == 0) return i;
      pivots_[i] = std::countr_zero(coefficients_[i]);
      eliminate(i, count);
    }
    return count;
  }

  // Each solved equation has a row to itself, its pivot, which takes its fingerprint. The other
  // rows are 0.
  void write(size_t count, Trailer trailer, uint8_t* bucket) const {
    std::array<uint64_t, kBlockBytes / 8 + 1> words{};
    for (size_t i = 0; i < count; ++i) {
      const unsigned bit = pivots_[i] * geometry_.row_bits;
      const __uint128_t row = __uint128_t{fingerprints_[i]} << bit % 64;
      words[bit / 64] |= static_cast<uint64_t>(row);
      words[bit / 64 + 1] |= static_cast<uint64_t>(row >> 64);
    }
    words[geometry_.bytes / 8 - 1] |= uint64_t{trailer.bits} << 48;
    std::memcpy(bucket, words.data(), geometry_.bytes);
  }

 private:
  // Adds equation `chosen` to every other that has its pivot.
  void eliminate(size_t chosen, size_t count) {
    const hn::ScalableTag<uint64_t> d;
    const Equation equation{coefficients_[chosen], fingerprints_[chosen]};
    const auto pivot = hn::Set(d, uint64_t{1} << pivots_[chosen]);
    const auto coefficients = hn::Set(d, equation.coefficients);
    const auto fingerprint = hn::Set(d, equation.fingerprint);
    coefficients_[chosen] = 0;  // so that it is not added to itself
    for (size_t i = 0; i < count; i += hn::Lanes(d)) {
      const auto theirs = hn::Load(d, coefficients_ + i);
      const auto has_pivot = hn::TestBit(theirs, pivot);
      hn::Store(theirs ^ hn::IfThenElseZero(has_pivot, coefficients), d, coefficients_ + i);
      hn::Store(hn::Load(d, fingerprints_ + i) ^ hn::IfThenElseZero(has_pivot, fingerprint), d,
                fingerprints_ + i);
    }
    coefficients_[chosen] = equation.coefficients;
  }

  Geometry geometry_;
  alignas(64) uint64_t coefficients_[kMostRows] = {}, fingerprints_[kMostRows] = {};
  unsigned pivots_[kMostRows] = {};
};

// Takes as many of the bucket's hashes as will fit, in ascending rank.
void fill_bucket(const Layer& layer, Geometry geometry, std::span<const uint64_t> hashes,
                 System& system) {
  const auto rank = [&](size_t i) {
    return i < hashes.size() ? layer.spot(hashes[i]).rank : kRanks;
  };
  // A threshold cannot part keys of one rank.
  const auto whole_ranks = [&](size_t count) {
    while (count > 0 && rank(count - 1) == rank(count)) --count;
    return count;
  };
  size_t count = whole_ranks(std::min<size_t>(hashes.size(), geometry.rows));
  size_t most_solved = 0;
  unsigned best = 0;
  for (unsigned variant = 0; variant < kVariants && most_solved < count; ++variant) {
    const size_t solved = system.solve(hashes.first(count), variant);
    if (solved > most_solved) best = variant;
    most_solved = std::max(most_solved, solved);
  }
  if (most_solved < count) {
    count = whole_ranks(most_solved);
    system.solve(hashes.first(count), best);
  }
  if (count == 0) best = kVariants - 1;  // for health() to tell it from one that was offered none

  system.write(count, Trailer::of(rank(count), best), layer.spot(hashes[0]).bucket);
}

// The hashes are in the layer's order, and are all that their buckets are offered.
void fill_buckets(const Layer& layer, Geometry geometry, std::span<const uint64_t> hashes) {
  System system(geometry);
  while (!hashes.empty()) {
    const uint8_t* bucket = layer.spot(hashes[0]).bucket;
    size_t count = 1;
    while (count < hashes.size() && layer.spot(hashes[count]).bucket == bucket) ++count;
    fill_bucket(layer, geometry, hashes.first(count), system);
    hashes = hashes.subspan(count);
  }
}

}  // namespace
}  // namespace wilt::detail::solved::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wilt::detail::solved {

HWY_EXPORT(fill_buckets);

namespace {

// Returns the hashes that the layer refuses.
std::vector<uint64_t> fill_layer(const Layer& layer, Geometry geometry,
                                 std::span<const uint64_t> hashes) {
  constexpr uint64_t kRun = 256;  // the buckets that a thread takes at a time
  const auto start_of = [&](uint64_t run) {
    const uint8_t* bucket = layer.bucket(std::min(run * kRun, layer.buckets()));
    return std::partition_point(hashes.begin(), hashes.end(),
                                [&](uint64_t hash) { return layer.spot(hash).bucket < bucket; });
  };
  const auto fill = HWY_DYNAMIC_DISPATCH(fill_buckets);
  for_each_index(divide_up(layer.buckets(), kRun), workers_for(hashes.size()),
                 [&](size_t run, unsigned) {
                   fill(layer, geometry, {start_of(run), start_of(run + 1)});
                 });
  const auto is_refused = [&](uint64_t hash) { return !is_taken(layer.spot(hash), geometry); };
  std::vector<uint64_t> refused(std::count_if(hashes.begin(), hashes.end(), is_refused));
  std::copy_if(hashes.begin(), hashes.end(), refused.begin(), is_refused);
  return refused;
}

Storage with_stash(const Storage& blocks, std::vector<uint64_t> hashes) {
  std::sort(hashes.begin(), hashes.end());
  Shape shape = blocks.shape();
  shape.stashed = hashes.size();
  Storage storage(shape);
  std::ranges::copy(blocks.bytes(), storage.bytes().begin());
  std::memcpy(storage.view().metadata(), hashes.data(), 8 * hashes.size());
  return storage;
}

}  // namespace

Storage build(const Shape& shape, std::span<const uint64_t> hashes) {
  const Geometry geometry(shape.probes());
  Storage storage(shape);
  Layer layer(storage.view(), geometry);
  std::vector<uint64_t> refused = fill_layer(layer, geometry, hashes);
  for (layer.advance(); layer.exists(); layer.advance()) {
    sort_by_product(refused, layer.factor());
    refused = fill_layer(layer, geometry, refused);
  }
  if (refused.empty()) return storage;
  return with_stash(storage, std::move(refused));
}

}  // namespace wilt::detail::solved
#endif
