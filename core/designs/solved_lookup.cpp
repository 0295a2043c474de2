// The lookups of `solved`: one at a time, and in waves.
#include <array>
#include <utility>

#include "wilt/core/designs/solved.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "wilt/core/designs/solved_lookup.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "wilt/core/designs/kernels-inl.h"
#include "wilt/core/designs/solved_rows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace wilt::detail::solved::HWY_NAMESPACE {
namespace {

using detail::HWY_NAMESPACE::kCacheBytes;
using detail::HWY_NAMESPACE::kNearBytes;

HWY_NOINLINE bool is_stashed(const View& view, uint64_t hash) {
  return search_stash(view, hash, [](uint64_t) {});
}

// Some lookups, which go through the layers together. No branch depends on one key, and each loop
// is simple enough for the compiler to put its arithmetic in vectors.
class Wave {
 public:
  // More would push their buckets out of the nearest cache.
  static constexpr size_t kMostKeys = 256;

  // Hashes the keys, and aims them at the first layer.
  HWY_INLINE void start(const View& view, const Layer first, const Hasher& hasher,
                        const Keys& keys) {
    // From main memory, short steps let the buckets of one come while the next is hashed.
    const size_t bytes = view.shape.array_bits() / 8, step = bytes <= kCacheBytes ? kMostKeys : 16;
    for (size_t from = 0; from < keys.size(); from += step) {
      const size_t to = std::min(keys.size(), from + step);
      hasher(keys.borrow(from, step), hashes + from);
      for (size_t i = from; i < to; ++i) {
        mixed_[i] = mix(hashes[i]);
        aim(i, first);
      }
      if (bytes <= kNearBytes) continue;
#pragma GCC unroll 4
      for (size_t i = from; i < to; ++i) prefetch_line(buckets[i]);
    }
  }

  // Moves the lookups on until a bucket takes each. Returns those that none takes.
  HWY_INLINE std::span<const uint16_t> settle(size_t count, Layer layer, Geometry geometry) {
    const auto all = [](size_t n) { return n; };
    const auto listed = [this](size_t n) { return moving_[n]; };
    layer.advance();
    count = move_on(count, all, layer, geometry);
    while (count > 0 && layer.exists()) {
      layer.advance();
      count = move_on(count, listed, layer, geometry);
    }
    return {moving_, count};
  }

  HWY_INLINE void form_equations(size_t count, Geometry geometry) {
    for (size_t i = 0; i < count; ++i) {
      const Equation equation = equation_of(mixed_[i], trailers_[i].variant(), geometry);
      coefficients[i] = equation.coefficients;
      fingerprints[i] = equation.fingerprint;
    }
  }

  alignas(64) uint64_t hashes[kMostKeys], coefficients[kMostKeys], fingerprints[kMostKeys];
  const uint8_t* buckets[kMostKeys];

 private:
  HWY_INLINE void aim(size_t i, const Layer& layer) {
    const Spot spot = layer.spot(hashes[i]);
    buckets[i] = spot.bucket;
    ranks_[i] = spot.rank;
  }

  // Of the lookups index(0) to index(count - 1), lists those that their buckets refuse, and aims
  // them at the next layer. Marking them in a word first is faster than listing them at once.
  template <class Index>
  HWY_INLINE size_t move_on(size_t count, Index index, const Layer next, Geometry geometry) {
    size_t listed = 0;
    for (size_t from = 0; from < count; from += 64) {
      const size_t to = std::min(count, from + 64);
#pragma GCC unroll 4
      for (size_t n = from; n < to; ++n) trailers_[index(n)] = geometry.trailer(buckets[index(n)]);
      uint64_t refused = 0;
      for (size_t n = from; n < to; ++n) {
        refused |= uint64_t{!trailers_[index(n)].takes(ranks_[index(n)])} << (n - from);
      }
      for (; refused != 0; refused &= refused - 1) {
        const size_t i = index(from + std::countr_zero(refused));
        moving_[listed++] = i;
        if (!next.exists()) continue;
        aim(i, next);
        prefetch_line(buckets[i]);
      }
    }
    return listed;
  }

  uint64_t mixed_[kMostKeys];
  Trailer trailers_[kMostKeys];
  unsigned ranks_[kMostKeys];
  uint16_t moving_[kMostKeys];
};

// The one step of a batch that is compiled for each width of row.
using TestWave = void (*)(const Wave& wave, size_t count, uint8_t* answers);

HWY_NOINLINE void look_up_batch(const View& view, const Hasher& hasher, const Keys& keys,
                                uint8_t* answers, TestWave test) {
  const Geometry geometry(view.shape.probes());
  const Layer first(view, geometry);
  Wave wave;
  for (size_t done = 0; done < keys.size(); done += Wave::kMostKeys) {
    const Keys next = keys.borrow(done, Wave::kMostKeys);
    wave.start(view, first, hasher, next);
    const std::span<const uint16_t> untaken = wave.settle(next.size(), first, geometry);
    wave.form_equations(next.size(), geometry);
    test(wave, next.size(), answers + done);
    for (const size_t i : untaken) answers[done + i] = is_stashed(view, wave.hashes[i]);
  }
}

template <unsigned kRowBits>
class Lookups {
 public:
  static constexpr Kernels get() { return {nullptr, contains, nullptr, contains_batch}; }

 private:
  using Adder = RowAdder<kRowBits>;

  // In two loops, since the second can take several keys in a vector.
  static void test_wave(const Wave& wave, size_t count, uint8_t* __restrict answers) {
    const Adder adder;
    typename Adder::Group sums[Wave::kMostKeys];
    for (size_t i = 0; i < count; ++i) {
      adder.add_groups(wave.buckets[i], wave.coefficients[i], sums[i]);
    }
    for (size_t i = 0; i < count; ++i) answers[i] = Adder::fold(sums[i]) == wave.fingerprints[i];
  }

  static bool contains(const View& view, uint64_t hash) {
    constexpr Geometry kGeometry(kRowBits);
    const uint8_t* bucket = bucket_of(view, kGeometry, hash);
    if (bucket == nullptr) return is_stashed(view, hash);
    const Equation equation =
        equation_of(mix(hash), kGeometry.trailer(bucket).variant(), kGeometry);
    typename Adder::Group sum;
    Adder().add_groups(bucket, equation.coefficients, sum);
    return Adder::fold(sum) == equation.fingerprint;
  }

  static void contains_batch(const View& view, const Hasher& hasher, const Keys& keys,
                             uint8_t* answers) {
    look_up_batch(view, hasher, keys, answers, test_wave);
  }
};

template <unsigned... kExtraBits>
constexpr auto list_kernels(std::integer_sequence<unsigned, kExtraBits...>) {
  return std::array{Lookups<kLeastRowBits + kExtraBits>::get()...};
}

Kernels kernels_for(unsigned row_bits) {
  static constexpr auto kAll =
      list_kernels(std::make_integer_sequence<unsigned, kMostRowBits - kLeastRowBits + 1>());
  return kAll[row_bits - kLeastRowBits];
}

}  // namespace
}  // namespace wilt::detail::solved::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wilt::detail::solved {

HWY_EXPORT(kernels_for);

Kernels kernels(const Shape& shape) { return HWY_DYNAMIC_DISPATCH(kernels_for)(shape.probes()); }

}  // namespace wilt::detail::solved
#endif
