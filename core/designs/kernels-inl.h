// Makes a design's single and batch calls from its layout, a class of this form:
//
//   explicit Layout(const View&);
//   Spot find(uint64_t hash) const;   // where the key lives
//   void prefetch(Spot) const;
//   void insert(Spot) const;          // unless the design is built once
//   bool contains(Spot) const;
//   void locate(uint64_t hash, uint64_t* bits) const;
#if defined(WILT_KERNELS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WILT_KERNELS_INL_H
#undef WILT_KERNELS_INL_H
#else
#define WILT_KERNELS_INL_H
#endif

#include <algorithm>

#include <hwy/highway.h>

#include "wilt/core/designs/design.h"

HWY_BEFORE_NAMESPACE();
namespace wilt::HWY_NAMESPACE {

// The spot of a key that lives in one block.
struct InBlock {
  uint8_t* block;
  uint64_t hash;
};

HWY_INLINE void prefetch_block(const uint8_t* block, size_t bytes) {
  for (size_t at = 0; at < bytes; at += 64) __builtin_prefetch(block + at);
}

template <class Layout>
class KernelsOf {
 public:
  static Kernels get(const Shape&) {
    if constexpr (requires(const Layout layout) { layout.insert(layout.find(0)); }) {
      return {insert, contains, insert_batch, contains_batch, locate};
    } else {
      return {nullptr, contains, nullptr, contains_batch, locate};
    }
  }

 private:
  using Spot = decltype(std::declval<Layout>().find(0));

  static void insert(const View& view, uint64_t hash) {
    const Layout layout(view);
    layout.insert(layout.find(hash));
  }

  static bool contains(const View& view, uint64_t hash) {
    const Layout layout(view);
    return layout.contains(layout.find(hash));
  }

  static void insert_batch(const View& view, const Hasher& hasher, const Keys& keys) {
    stream<false>(view, hasher, keys, nullptr);
  }

  static void contains_batch(const View& view, const Hasher& hasher, const Keys& keys,
                             uint8_t* answers) {
    stream<true>(view, hasher, keys, answers);
  }

  static void locate(const View& view, const uint64_t* hashes, size_t count, uint64_t* bits) {
    const Layout layout(view);
    const size_t each = view.shape.hashes;
    for (size_t i = 0; i < count; ++i) layout.locate(hashes[i], bits + i * each);
  }

  // Hashes a step of keys, and starts to fetch each one's memory while serving a key of the step
  // before.
  template <bool kLookup>
  static HWY_INLINE void stream(const View& view, const Hasher& hasher, const Keys& keys,
                                uint8_t* answers) {
    constexpr size_t kStep = 64;
    const Layout layout(view);
    uint64_t hashes[kStep];
    Spot spots[kStep];
    for (size_t served = 0, waiting = 0; served < keys.size();) {
      const Keys step = keys.slice(served + waiting, kStep);
      hasher(step, hashes);
      const size_t fresh = step.size(), both = std::min(waiting, fresh);
#pragma GCC unroll 2
      for (size_t i = 0; i < both; ++i) {
        const Spot spot = spots[i];
        layout.prefetch(spots[i] = layout.find(hashes[i]));
        serve<kLookup>(layout, spot, answers, served + i);
      }
      for (size_t i = both; i < fresh; ++i) layout.prefetch(spots[i] = layout.find(hashes[i]));
      for (size_t i = both; i < waiting; ++i) serve<kLookup>(layout, spots[i], answers, served + i);
      served += waiting;
      waiting = fresh;
    }
  }

  template <bool kLookup>
  static HWY_INLINE void serve(const Layout& layout, const Spot& spot, uint8_t* answers, size_t i) {
    if constexpr (kLookup) {
      answers[i] = layout.contains(spot);
    } else {
      layout.insert(spot);
    }
  }
};

}  // namespace wilt::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
