// SipHash on one key in ordinary registers, and on a batch with one key in each vector lane.
#include "wilt/core/hashes/siphash.h"

#include <algorithm>

#include "wilt/core/hashes/private/siphash_variants.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "wilt/core/hashes/siphash.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace wilt::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;

using Start = std::array<uint64_t, 4>;
constexpr hn::ScalableTag<uint64_t> d;
constexpr hn::ScalableTag<uint8_t> d8;

// Two vectors that advance together, since one alone waits on its own results.
struct Lanes {
  static constexpr size_t kHalf = hn::MaxLanes(d), kCount = 2 * kHalf;
  hn::Vec<decltype(d)> low, high;

  static HWY_INLINE Lanes all(uint64_t word) { return {hn::Set(d, word), hn::Set(d, word)}; }
  static HWY_INLINE Lanes load(const void* words) {
    const auto* bytes = static_cast<const uint8_t*>(words);
    return {hn::BitCast(d, hn::LoadU(d8, bytes)), hn::BitCast(d, hn::LoadU(d8, bytes + 8 * kHalf))};
  }
  HWY_INLINE void store(uint64_t* words) const {
    hn::StoreU(low, d, words);
    hn::StoreU(high, d, words + kHalf);
  }
};

HWY_INLINE Lanes add(const Lanes& a, const Lanes& b) { return {a.low + b.low, a.high + b.high}; }
HWY_INLINE Lanes xor_of(const Lanes& a, const Lanes& b) { return {a.low ^ b.low, a.high ^ b.high}; }
HWY_INLINE uint64_t add(uint64_t a, uint64_t b) { return a + b; }
HWY_INLINE uint64_t xor_of(uint64_t a, uint64_t b) { return a ^ b; }

template <int kBits>
HWY_INLINE uint64_t rotate(uint64_t word) {
  return std::rotl(word, kBits);
}

template <int kBits>
HWY_INLINE hn::Vec<decltype(d)> rotate_lanes(hn::Vec<decltype(d)> words) {
  if constexpr (kBits == 32) {
    return hn::BitCast(
        d, hn::Shuffle2301(hn::BitCast(hn::Repartition<uint32_t, decltype(d)>(), words)));
  } else if constexpr (kBits == 16) {
    alignas(16) static constexpr uint8_t kOrder[] = {6,  7,  0, 1, 2,  3,  4,  5,
                                                     14, 15, 8, 9, 10, 11, 12, 13};
    return hn::BitCast(d, hn::TableLookupBytes(hn::BitCast(d8, words), hn::LoadDup128(d8, kOrder)));
  } else {
    return hn::RotateRight<64 - kBits>(words);
  }
}

template <int kBits>
HWY_INLINE Lanes rotate(const Lanes& a) {
  return {rotate_lanes<kBits>(a.low), rotate_lanes<kBits>(a.high)};
}

template <class Word>
struct State {
  Word v0, v1, v2, v3;

  HWY_INLINE void two_rounds() {
    round();
    round();
  }

  HWY_INLINE void round() {
    v0 = add(v0, v1);
    v2 = add(v2, v3);
    v1 = xor_of(rotate<13>(v1), v0);
    v3 = xor_of(rotate<16>(v3), v2);
    v2 = add(v2, v1);
    v0 = add(rotate<32>(v0), v3);
    v1 = xor_of(rotate<17>(v1), v2);
    v3 = xor_of(rotate<21>(v3), v0);
    v2 = rotate<32>(v2);
  }

  HWY_INLINE void absorb(const Word& word) {
    v3 = xor_of(v3, word);
    two_rounds();
    v0 = xor_of(v0, word);
  }

  HWY_INLINE Word finish(const Word& mark) {
    v2 = xor_of(v2, mark);
    two_rounds();
    two_rounds();
    return xor_of(xor_of(v0, v1), xor_of(v2, v3));
  }
};

HWY_INLINE State<Lanes> begin(const Start& start) {
  return {Lanes::all(start[0]), Lanes::all(start[1]), Lanes::all(start[2]), Lanes::all(start[3])};
}

HWY_INLINE uint64_t last_word(Key key) {
  return detail::partial_word(key) | uint64_t{key.size()} << 56;
}

HWY_INLINE uint64_t sip_one(const Start& start, Key key) {
  State<uint64_t> state{start[0], start[1], start[2], start[3]};
  for (size_t i = 0; i + 8 <= key.size(); i += 8) state.absorb(load_word(key.data() + i));
  state.absorb(last_word(key));
  return state.finish(0xff);
}

// Keys of 8 bytes.
HWY_INLINE void hash_words(const Start& start, const char* keys, uint64_t* hashes) {
  State<Lanes> state = begin(start);
  state.absorb(Lanes::load(keys));
  state.absorb(Lanes::all(uint64_t{8} << 56));
  state.finish(Lanes::all(0xff)).store(hashes);
}

// Takes `next` in the lanes whose length is above `index`.
HWY_INLINE void update(Lanes& lanes, const Lanes& next, const Lanes& lengths, size_t index) {
  lanes = {hn::IfThenElse(lengths.low > hn::Set(d, index), next.low, lanes.low),
           hn::IfThenElse(lengths.high > hn::Set(d, index), next.high, lanes.high)};
}

// Keys of any lengths. A lane whose key has run out of whole words waits for the others.
HWY_INLINE void hash_group(const Start& start, const Keys& keys, size_t first, uint64_t* hashes) {
  static constexpr char kIdleWord[8] = {};  // for a waiting lane to load, if its key is shorter
  const char* data[Lanes::kCount];
  uint64_t lengths[Lanes::kCount], last[Lanes::kCount], words[Lanes::kCount];
  uint64_t shortest = UINT64_MAX, longest = 0;
  for (size_t lane = 0; lane < Lanes::kCount; ++lane) {
    const Key key = keys[first + lane];
    lengths[lane] = key.size() / 8;
    data[lane] = key.size() >= 8 ? key.data() : kIdleWord;
    last[lane] = last_word(key);
    shortest = std::min(shortest, lengths[lane]);
    longest = std::max(longest, lengths[lane]);
  }
  State<Lanes> state = begin(start);
  for (size_t i = 0; i < shortest; ++i) {
    for (size_t lane = 0; lane < Lanes::kCount; ++lane) words[lane] = load_word(data[lane] + 8 * i);
    state.absorb(Lanes::load(words));
  }
  for (size_t i = shortest; i < longest; ++i) {
    for (size_t lane = 0; lane < Lanes::kCount; ++lane) {
      // A waiting lane loads its first word again, without a branch.
      words[lane] = load_word(data[lane] + 8 * i * (i < lengths[lane]));
    }
    State<Lanes> next = state;
    next.absorb(Lanes::load(words));
    update(state.v0, next.v0, Lanes::load(lengths), i);
    update(state.v1, next.v1, Lanes::load(lengths), i);
    update(state.v2, next.v2, Lanes::load(lengths), i);
    update(state.v3, next.v3, Lanes::load(lengths), i);
  }
  state.absorb(Lanes::load(last));
  state.finish(Lanes::all(0xff)).store(hashes);
}

void sip_many(const Start start, const Keys& batch, uint64_t* hashes) {
  const Keys keys = batch.simplified();
  const size_t grouped = keys.size() / Lanes::kCount * Lanes::kCount;
  if (keys.offsets() == nullptr && keys.width() == 8) {
    for (size_t i = 0; i < grouped; i += Lanes::kCount) {
      hash_words(start, keys.bytes() + 8 * i, hashes + i);
    }
  } else {
    for (size_t i = 0; i < grouped; i += Lanes::kCount) hash_group(start, keys, i, hashes + i);
  }
  for (size_t i = grouped; i < keys.size(); ++i) hashes[i] = sip_one(start, keys[i]);
}

}  // namespace
}  // namespace wilt::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wilt {

HWY_EXPORT(sip_many);

namespace {

using Scalar = HWY_STATIC_DISPATCH(State)<uint64_t>;

// The constants are the specification's: "somepseudorandomlygeneratedbytes".
std::array<uint64_t, 4> start_of(const Seed& seed) {
  return {seed.half(0) ^ 0x736f6d6570736575, seed.half(1) ^ 0x646f72616e646f6d,
          seed.half(0) ^ 0x6c7967656e657261, seed.half(1) ^ 0x7465646279746573};
}

}  // namespace

SipHash::SipHash(const Seed& seed) : start_(start_of(seed)) {}

uint64_t SipHash::of_word(uint64_t word) const {
  return HWY_STATIC_DISPATCH(sip_one)(start_, bytes_of(word));
}

uint64_t SipHash::of_bytes(Key key) const { return HWY_STATIC_DISPATCH(sip_one)(start_, key); }

void SipHash::operator()(const Keys& keys, uint64_t* hashes) const {
  HWY_DYNAMIC_DISPATCH(sip_many)(start_, keys, hashes);
}

namespace detail {

Seed::Bytes siphash128(const Seed& seed, uint64_t word) {
  constexpr uint64_t kWideMark = 0xee, kSecondHalfMark = 0xdd;  // also the specification's
  auto state = std::bit_cast<Scalar>(start_of(seed));
  state.v1 ^= kWideMark;
  state.absorb(word);
  state.absorb(uint64_t{sizeof word} << 56);
  const uint64_t first = state.finish(kWideMark);
  state.v1 ^= kSecondHalfMark;
  return std::bit_cast<Seed::Bytes>(std::array{first, state.finish(0)});
}

SipHashStream::SipHashStream(const Seed& seed) : state_(start_of(seed)) {}

void SipHashStream::add(std::string_view piece) {
  auto state = std::bit_cast<Scalar>(state_);
  for (size_t at = 0; at < piece.size(); at += 8) state.absorb(load_word(piece.data() + at));
  state_ = std::bit_cast<decltype(state_)>(state);
  size_ += piece.size();
}

uint64_t SipHashStream::finish() const {
  auto state = std::bit_cast<Scalar>(state_);
  state.absorb(size_ << 56);
  return state.finish(0xff);
}

}  // namespace detail
}  // namespace wilt
#endif
