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
namespace wilt::detail::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

HWY_INLINE unsigned count_bits(const uint8_t* block, size_t bytes) {
  unsigned count = 0;
  for (size_t i = 0; i < bytes; i += 8) count += __builtin_popcountll(load_word(block + i));
  return count;
}

// A block of any width, a probe at a time.
class AnyBlock {
 public:
  explicit AnyBlock(const Shape& shape) : bits_(shape.block_bits), probes_(shape.probes()) {}

  size_t bytes() const { return bits_ / 8; }
  HWY_INLINE unsigned set_bits(const uint8_t* block) const { return count_bits(block, bytes()); }

  HWY_INLINE void insert(uint8_t* block, uint64_t hash) const {
    for (unsigned probe = 0; probe < probes_; ++probe) {
      const unsigned bit = position(hash, probe);
      block[bit / 8] |= 1 << bit % 8;
    }
  }

  HWY_INLINE bool contains(const uint8_t* block, uint64_t hash) const {
    unsigned found = 1;
    for (unsigned probe = 0; probe < probes_; ++probe) {
      const unsigned bit = position(hash, probe);
      found &= block[bit / 8] >> bit % 8;
      if (probe % 4 == 3 && found == 0) break;  // a test at each probe is mispredicted
    }
    return found;
  }

 private:
  HWY_INLINE unsigned position(uint64_t hash, unsigned probe) const {
    return bit_of(hash, slot_of(hash, probe, probes_), bits_);
  }

  unsigned bits_, probes_;
};

// A block of 512 bits, with up to 16 probes for each of `kWords`. A vector covers the same 16 or
// 32 bytes, from `at`, of its front 256 bits and of its back 256.
template <unsigned kWords>
class LineBlock {
  using D8 = hn::CappedTag<uint8_t, 32>;
  using D16 = hn::Repartition<uint16_t, D8>;
  using D32 = hn::Repartition<uint32_t, D8>;
  using Bytes = hn::Vec<D8>;
  static constexpr size_t kStep = hn::MaxLanes(D8());
  // Parts of a slot's byte, as in place_of(): the front or the back, and the byte in the lane.
  static constexpr uint8_t kInBack = 0x80, kByteInLane = 0x0f;

 public:
  explicit LineBlock(const Shape& shape)
      : probes_(shape.probes()), used_(kUsedSlots[shape.probes()].data()) {
    asm("" : "+r"(used_));  // or clang works it out again for each key
  }

  static constexpr size_t bytes() { return 64; }
  HWY_INLINE unsigned set_bits(const uint8_t* block) const { return count_bits(block, bytes()); }

  HWY_INLINE bool contains(const uint8_t* block, const uint64_t& hash) const {
    uint64_t missing = 0;
    for (unsigned word = 0; word < kWords; ++word) {
      for (size_t at = 0; at < 32; at += kStep) {
        const Bytes slots = multiply(hash, word, at);
        const Bytes found = pick(hn::LoadU(D8(), block + at), slots) |
                            pick(hn::LoadU(D8(), block + 32 + at), slots ^ hn::Set(D8(), kInBack));
        uint8_t flags[8] = {};
        hn::StoreMaskBits(D8(), (found & bit_in_byte(slots)) == hn::Zero(D8()), flags);
        missing |= uint64_t{load_word<uint32_t>(flags)} << (32 * word + at);
      }
    }
    return (missing & used(hash).flags) == 0;
  }

  HWY_INLINE void insert(uint8_t* block, const uint64_t& hash) const {
    for (size_t at = 0; at < 32; at += kStep) {
      Bytes front = hn::Load(D8(), block + at), back = hn::Load(D8(), block + 32 + at);
      for (unsigned word = 0; word < kWords; ++word) mark(hash, word, at, front, back);
      hn::Store(front, D8(), block + at);
      hn::Store(back, D8(), block + 32 + at);
    }
  }

 private:
  // Each round spreads one slot over each lane, and sets its bit in the byte that it matches.
  HWY_INLINE void mark(const uint64_t& hash, unsigned word, size_t at, Bytes& front,
                       Bytes& back) const {
    const Bytes slots = multiply(hash, word, at),
                places = slots & hn::Set(D8(), kInBack | kByteInLane);
    const Bytes bits = bit_in_byte(slots) & hn::Load(D8(), used(hash).bytes + 32 * word + at);
    const Bytes in_front = hn::Iota(D8(), 0) & hn::Set(D8(), kByteInLane),
                in_back = in_front | hn::Set(D8(), kInBack);
#pragma GCC unroll 8
    for (unsigned slot = 0; slot < kSlotsPerWord; slot += 2) {
      if (kSlotsPerWord * word + slot >= probes_) break;
      const Bytes from = hn::Set(D8(), byte_of_slot(slot));
      const Bytes place = hn::TableLookupBytes(places, from),
                  bit = hn::TableLookupBytes(bits, from);
      front = front | hn::IfThenElseZero(place == in_front, bit);
      back = back | hn::IfThenElseZero(place == in_back, bit);
    }
  }

  // A read of its own lets multiply() broadcast the hash straight from memory.
  HWY_INLINE const UsedSlots& used(const uint64_t& hash) const {
    return used_[*reinterpret_cast<const volatile uint8_t*>(&hash) & 1];
  }

  static HWY_INLINE Bytes multiply(uint64_t hash, unsigned word, size_t at) {
    return hn::BitCast(D8(), hn::Set(D32(), slot_word(hash, kSlotsPerWord * word)) *
                                 hn::Load(D32(), kLaneFactors + at / 4));
  }

  static HWY_INLINE Bytes bit_in_byte(Bytes slots) {
    const Bytes high = hn::BitCast(D8(), hn::ShiftRight<4>(hn::BitCast(D16(), slots)));
    return hn::TableLookupBytes(hn::LoadDup128(D8(), kBitOfNibble), high & hn::Set(D8(), 15));
  }

  // The byte that each slot's low four bits point to, or zero if its top bit is set.
  static HWY_INLINE Bytes pick(Bytes from, Bytes slots) {
#if !HWY_ARCH_X86 || HWY_TARGET == HWY_EMU128
    slots =
        slots & hn::Set(D8(), kInBack | kByteInLane);  // x86 ignores the other three bits by itself
#endif
    return hn::TableLookupBytesOr0(from, slots);
  }

  unsigned probes_;
  const UsedSlots* used_;
};

// Calls `ForBlock<Block>::get(shape)` with the fastest block that fits the shape.
template <template <class> class ForBlock>
auto for_block_of(const Shape& shape) {
  if (shape.block_bits != kLineBits) return ForBlock<AnyBlock>::get(shape);
  return shape.probes() <= kSlotsPerWord ? ForBlock<LineBlock<1>>::get(shape)
                                         : ForBlock<LineBlock<2>>::get(shape);
}

}  // namespace wilt::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
