// Makes a design's single and batch calls from its layout, a class of this form:
//
//   explicit Layout(const View&);
//   Spot find(uint64_t& hash) const;  // where the key lives; may replace the hash
//   void prefetch(Spot) const;
//   void insert(Spot, const uint64_t& hash) const;  // unless the design is built once
//   bool contains(Spot, const uint64_t& hash) const;
#if defined(WILT_KERNELS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WILT_KERNELS_INL_H
#undef WILT_KERNELS_INL_H
#else
#define WILT_KERNELS_INL_H
#endif

#include <algorithm>

#include <hwy/highway.h>

#include "wilt/core/designs/prefetch.h"
#include "wilt/core/detail/storage.h"

HWY_BEFORE_NAMESPACE();
namespace wilt::detail::HWY_NAMESPACE {

// Filters that stay in a core's own cache, where prefetching only adds work, and in the shared one.
inline constexpr size_t kNearBytes = 384 << 10, kCacheBytes = 16 << 20;

HWY_INLINE void prefetch_block(const void* block, size_t bytes) {
  for (size_t at = 0; at < bytes; at += 64) prefetch_line(static_cast<const char*>(block) + at);
}

// Keys are read in bursts, between which the processor's own prefetching loses its place. This
// fetches a later burst than the one at `now`, and the offsets of one that is later still.
HWY_INLINE void prefetch_keys(const Keys& keys, size_t now, size_t count) {
  constexpr size_t kAhead = 256, kMostBytesEach = 32;  // longer keys are a stream of their own
  if (now + 2 * kAhead + count >= keys.size()) return;
  const char* start = keys[now + kAhead].data();
  const size_t bytes = keys[now + kAhead + count].data() - start;
  prefetch_block(start, std::min(bytes, kMostBytesEach * count));
  if (keys.offsets() == nullptr) return;
  prefetch_block(keys.offsets() + now + 2 * kAhead, count * sizeof(size_t));
}

// The layout in which a key has one block that it can be in.
template <class Block, uint64_t (*kBlockOf)(uint64_t hash, uint64_t blocks)>
class OneBlock {
 public:
  explicit OneBlock(const View& view)
      : bytes_(view.bytes), blocks_(view.shape.blocks), block_(view.shape) {}

  HWY_INLINE uint8_t* find(uint64_t hash) const {
    return bytes_ + kBlockOf(hash, blocks_) * block_.bytes();
  }
  HWY_INLINE void prefetch(const uint8_t* block) const { prefetch_block(block, block_.bytes()); }
  HWY_INLINE void insert(uint8_t* block, const uint64_t& hash) const { block_.insert(block, hash); }
  HWY_INLINE bool contains(const uint8_t* block, const uint64_t& hash) const {
    return block_.contains(block, hash);
  }

 private:
  uint8_t* bytes_;
  uint64_t blocks_;
  Block block_;
};

template <class Layout>
class KernelsOf {
 public:
  static Kernels get(const Shape&) {
    if constexpr (requires { &Layout::insert; }) {
      return {insert, contains, insert_batch, contains_batch};
    } else {
      return {nullptr, contains, nullptr, contains_batch};
    }
  }

 private:
  using Spot = decltype(std::declval<Layout>().find(std::declval<uint64_t&>()));

  static void insert(const View& view, uint64_t hash) {
    const Layout layout(view);
    const Spot spot = layout.find(hash);
    layout.insert(spot, hash);
  }

  static bool contains(const View& view, uint64_t hash) {
    const Layout layout(view);
    const Spot spot = layout.find(hash);
    return layout.contains(spot, hash);
  }

  static void insert_batch(const View& view, const Hasher& hasher, const Keys& keys) {
    stream(view, hasher, keys,
           [](const Layout& layout, Spot spot, const uint64_t& hash, size_t)
               HWY_ATTR { layout.insert(spot, hash); });
  }

  static void contains_batch(const View& view, const Hasher& hasher, const Keys& keys,
                             uint8_t* answers) {
    if (view.shape.array_bits() / 8 <= kNearBytes)
      return contains_near(view, hasher, keys, answers);
    stream(view, hasher, keys,
           [answers](const Layout& layout, Spot spot, const uint64_t& hash, size_t i)
               HWY_ATTR { answers[i] = layout.contains(spot, hash); });
  }

  // Inlined beside stream(), this loop loses registers to it.
  static HWY_NOINLINE void contains_near(const View& view, const Hasher& hasher, const Keys& keys,
                                         uint8_t* answers) {
    const Layout layout(view);
    alignas(64) uint64_t hashes[kRing];
    for (size_t first = 0; first < keys.size(); first += kRing) {
      const Keys step = keys.borrow(first, kRing);
      hasher(step, hashes);
      const size_t count = step.size();
#pragma GCC unroll 4
      for (size_t i = 0; i < count; ++i)
        answers[first + i] = layout.contains(layout.find(hashes[i]), hashes[i]);
    }
  }

  // Hashes a step of keys, starts to fetch their memory, and serves an earlier step meanwhile.
  // Long steps save calls. Short ones keep fetches in flight while hashing, which matters more
  // once they come from main memory.
  template <class Serve>
  static HWY_INLINE void stream(const View& view, const Hasher& hasher, const Keys& keys,
                                const Serve serve) {
    const bool cached = view.shape.array_bits() / 8 <= kCacheBytes;
    const size_t step = cached ? 64 : 16;
    const size_t lag = 64;  // keys between a fetch and its use, enough to hide main memory
    const Layout layout(view);
    alignas(64) uint64_t hashes[kRing];
    alignas(64) Spot spots[kRing];
    for (size_t hashed = 0, served = 0; served < keys.size();) {
      const Keys next = keys.borrow(hashed, step);
      const size_t fresh = next.size(), in = hashed % kRing, out = served % kRing;
      const size_t due = hashed - served >= lag || fresh == 0 ? std::min(step, hashed - served) : 0;
      if (fresh > 0) hasher(next, hashes + in);
      prefetch_keys(keys, hashed, step);
      const auto fetch = [&](size_t i) HWY_ATTR {
        const Spot spot = layout.find(hashes[in + i]);
        spots[in + i] = spot;
        layout.prefetch(spot);
      };
      const size_t both = std::min(fresh, due);
#pragma GCC unroll 4
      for (size_t i = 0; i < both; ++i) {
        fetch(i);
        serve(layout, spots[out + i], hashes[out + i], served + i);
      }
      for (size_t i = both; i < fresh; ++i) fetch(i);
      for (size_t i = both; i < due; ++i)
        serve(layout, spots[out + i], hashes[out + i], served + i);
      hashed += fresh;
      served += due;
    }
  }

  // Keys that have been hashed and not yet served. It holds the lag and a step, and steps divide
  // it.
  static constexpr size_t kRing = 256;
};

}  // namespace wilt::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
