// The one implementation of a block, in vectors for a cache line and plainly for other widths.
// Highway compiles this once for each instruction set, hence the unusual guard.
#if defined(WILT_BLOCK_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WILT_BLOCK_INL_H
#undef WILT_BLOCK_INL_H
#else
#define WILT_BLOCK_INL_H
#endif

#include <hwy/highway.h>

#include "wilt/core/designs/block.h"
#include "wilt/core/designs/block_tables.h"

HWY_BEFORE_NAMESPACE();
namespace wilt::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

HWY_INLINE unsigned count_bits(const uint8_t* block, size_t bytes) {
  unsigned count = 0;
  for (size_t i = 0; i < bytes; i += 8) count += __builtin_popcountll(load_word(block + i));
  return count;
}

class AnyBlock {
 public:
  explicit AnyBlock(const Shape& shape) : bits_(shape.block_bits), hashes_(shape.hashes) {}

  size_t bytes() const { return bits_ / 8; }

  HWY_INLINE void insert(uint8_t* block, uint64_t hash) const {
    for (unsigned probe = 0; probe < hashes_; ++probe) {
      const unsigned bit = position(hash, probe);
      block[bit / 8] |= 1 << bit % 8;
    }
  }

  HWY_INLINE bool contains(const uint8_t* block, uint64_t hash) const {
    unsigned found = 1;
    for (unsigned probe = 0; probe < hashes_; ++probe) {
      const unsigned bit = position(hash, probe);
      found &= block[bit / 8] >> bit % 8;
      if (probe % 4 == 3 && found == 0) break;
    }
    return found;
  }

  HWY_INLINE void locate(uint64_t hash, uint64_t base, uint64_t* bits) const {
    for (unsigned probe = 0; probe < hashes_; ++probe) bits[probe] = base + position(hash, probe);
  }

 private:
  HWY_INLINE unsigned position(uint64_t hash, unsigned probe) const {
    return bit_of(hash, slot_of(hash, probe, hashes_), bits_);
  }

  unsigned bits_, hashes_;
};

// A block of 512 bits, with up to 16 hashes for each of `kWords`.
template <unsigned kWords>
class LineBlock {
  using D8 = hn::CappedTag<uint8_t, 32>;
  using D16 = hn::Repartition<uint16_t, D8>;
  using D32 = hn::Repartition<uint32_t, D8>;
  using Bytes = hn::Vec<D8>;
  static constexpr size_t kStep = hn::MaxLanes(D8());

 public:
  explicit LineBlock(const Shape& shape)
      : hashes_(shape.hashes), used_(kUsedBytes[shape.hashes].data()) {}

  static constexpr size_t bytes() { return 64; }

  HWY_INLINE bool contains(const uint8_t* block, uint64_t hash) const {
    uint64_t missing = 0;
    for (unsigned word = 0; word < kWords; ++word) {
      for (size_t at = 0; at < 32; at += kStep) {
        const Bytes slots = multiply(hash, word, at);
        const Bytes found = pick(hn::Load(D8(), block + at), slots) |
                            pick(hn::Load(D8(), block + 32 + at), slots ^ hn::Set(D8(), 128));
        const Bytes high = hn::BitCast(D8(), hn::ShiftRight<4>(hn::BitCast(D16(), slots)));
        const Bytes bit =
            hn::TableLookupBytes(hn::LoadDup128(D8(), kBitOfNibble), high & hn::Set(D8(), 15));
        uint8_t flags[8] = {};
        hn::StoreMaskBits(D8(), (found & bit) == hn::Zero(D8()), flags);
        missing |= uint64_t{load_word<uint32_t>(flags)} << (32 * word + at);
      }
    }
    return (missing & used_[hash & 1]) == 0;
  }

  HWY_INLINE void insert(uint8_t* block, uint64_t hash) const {
    HWY_ALIGN_MAX uint8_t slots[32 * kWords];
    store_slots(hash, slots);
    for (size_t at = 0; at < 32; at += kStep) {
      Bytes even = hn::Zero(D8()), odd = even;
      if (hashes_ % 2 != 0) {
        const uint8_t* last = slots + byte_of_slot(hashes_ - 1);
        const size_t skip = hash & 1;
        even = hn::Load(D8(), kHalfLines.rows[last[0] | skip << 8] + at);
        odd = hn::Load(D8(), kHalfLines.rows[last[16] | (skip ^ 1) << 8] + at);
      }
#pragma GCC unroll 16
      for (unsigned slot = 0; slot < 16 * kWords; slot += 2) {
        if (slot + 2 > hashes_) break;
        even = even | hn::Load(D8(), kHalfLines.rows[slots[byte_of_slot(slot)]] + at);
        odd = odd | hn::Load(D8(), kHalfLines.rows[slots[byte_of_slot(slot + 1)]] + at);
      }
      if constexpr (kStep == 32) {
        set(block, hn::ConcatLowerLower(D8(), odd, even));
        set(block + 32, hn::ConcatUpperUpper(D8(), odd, even));
      } else {
        set(block + 2 * at, even);
        set(block + 2 * at + 16, odd);
      }
    }
  }

  HWY_INLINE void locate(uint64_t hash, uint64_t base, uint64_t* bits) const {
    HWY_ALIGN_MAX uint8_t slots[32 * kWords];
    store_slots(hash, slots);
#pragma GCC unroll 32
    for (unsigned slot = 0; slot < 16 * kWords; ++slot) {
      if (slot + 1 >= hashes_) break;
      bits[slot] = base + slot % 2 * 128 + kPlaces[slots[byte_of_slot(slot)]];
    }
    const unsigned last = slot_of(hash, hashes_ - 1, hashes_);
    bits[hashes_ - 1] = base + last % 2 * 128 + kPlaces[slots[byte_of_slot(last)]];
  }

 private:
  static HWY_INLINE Bytes multiply(uint64_t hash, unsigned word, size_t at) {
    return hn::BitCast(
        D8(), hn::Set(D32(), slot_word(hash, 16 * word)) * hn::Load(D32(), kLaneSalts + at / 4));
  }

  static HWY_INLINE void store_slots(uint64_t hash, uint8_t* slots) {
    for (unsigned word = 0; word < kWords; ++word) {
      for (size_t at = 0; at < 32; at += kStep) {
        hn::Store(multiply(hash, word, at), D8(), slots + 32 * word + at);
      }
    }
    // Reading the bytes back from memory is cheaper than the extractions a compiler would prefer.
    asm("" : "+m"(*reinterpret_cast<uint8_t(*)[32 * kWords]>(slots)));
  }

  // The byte that each slot's low four bits point to, or zero if its top bit is set.
  static HWY_INLINE Bytes pick(Bytes from, Bytes slots) {
#if !HWY_ARCH_X86 || HWY_TARGET == HWY_EMU128
    slots = slots & hn::Set(D8(), 0x8f);  // x86 ignores the other three bits by itself
#endif
    return hn::TableLookupBytesOr0(from, slots);
  }

  static HWY_INLINE void set(uint8_t* bytes, Bytes bits) {
    hn::Store(hn::Load(D8(), bytes) | bits, D8(), bytes);
  }

  unsigned hashes_;
  const uint64_t* used_;
};

// Calls `Job<Block>::get(shape)` with the fastest block that fits the shape.
template <template <class> class Job>
auto for_block_of(const Shape& shape) {
  if (shape.block_bits != 512) return Job<AnyBlock>::get(shape);
  return shape.hashes <= 16 ? Job<LineBlock<1>>::get(shape) : Job<LineBlock<2>>::get(shape);
}

}  // namespace wilt::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
