// AES-CMAC on Highway's AES rounds, several keys at a time to hide their latency.
#include "wilt/core/hashes/aes.h"

#ifdef __x86_64__
#include <cpuid.h>
#endif

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "wilt/core/hashes/aes.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace wilt::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;

using Schedule = Aes::Schedule;
constexpr hn::Full128<uint8_t> d8;
constexpr hn::Full128<uint64_t> d64;
using Block = hn::Vec<decltype(d8)>;

// What x^8 comes to in AES's field, and x^128 in CMAC's.
constexpr uint8_t kAesPolynomial = 0x1b, kCmacPolynomial = 0x87;

HWY_INLINE Block load(const void* bytes) {
  return hn::LoadU(d8, static_cast<const uint8_t*>(bytes));
}

HWY_INLINE Block block_of(uint64_t low, uint64_t high) {
  return hn::BitCast(d8, hn::InterleaveLower(d64, hn::Set(d64, low), hn::Set(d64, high)));
}

template <size_t kCount>
HWY_INLINE void encrypt(const Schedule& schedule, Block (&blocks)[kCount]) {
  for (Block& block : blocks) block = block ^ load(&schedule.rounds[0]);
#pragma GCC unroll 9
  for (size_t round = 1; round < 10; ++round) {
    for (Block& block : blocks) block = hn::AESRound(block, load(&schedule.rounds[round]));
  }
  for (Block& block : blocks) block = hn::AESLastRound(block, load(&schedule.rounds[10]));
}

// With four equal columns, ShiftRows does nothing and a last round is the S-box alone.
uint32_t substitute(uint32_t word) {
  const hn::Full128<uint32_t> d32;
  const Block result = hn::AESLastRound(hn::BitCast(d8, hn::Set(d32, word)), hn::Zero(d8));
  return hn::GetLane(hn::BitCast(d32, result));
}

// Multiplies by x in CMAC's field, whose elements are big-endian.
Schedule::Block doubled(const Schedule::Block& in) {
  Schedule::Block out;
  for (size_t i = 0; i < 15; ++i) out[i] = in[i] << 1 | in[i + 1] >> 7;
  out[15] = (in[15] << 1) ^ (in[0] >> 7) * kCmacPolynomial;
  return out;
}

// The key schedule of FIPS 197, and then the subkeys of RFC 4493.
void expand_seed(const Seed& seed, Schedule& schedule) {
  auto words = std::bit_cast<std::array<uint32_t, 4>>(seed.bytes());
  schedule.rounds[0] = seed.bytes();
  uint8_t constant = 1;
  for (size_t round = 1; round <= 10; ++round) {
    uint32_t carried = std::rotr(substitute(words[3]), 8) ^ constant;
    for (uint32_t& word : words) {
      word ^= carried;
      carried = word;
    }
    schedule.rounds[round] = std::bit_cast<Schedule::Block>(words);
    constant = (constant << 1) ^ (constant >> 7) * kAesPolynomial;
  }
  Block zero[] = {hn::Zero(d8)};
  encrypt(schedule, zero);
  hn::StoreU(zero[0], d8, schedule.whole.data());
  schedule.whole = doubled(schedule.whole);
  schedule.padded = doubled(schedule.whole);
}

// The key's last 0 to 16 bytes, padded, and masked with the subkey.
HWY_INLINE Block last_block(const Schedule& schedule, Key key) {
  const size_t size = key.size();
  if (size < 16) {
    const uint64_t end = detail::partial_word(key) | uint64_t{0x80} << 8 * (size % 8);
    const Block block = size < 8 ? block_of(end, 0) : block_of(load_word(key.data()), end);
    return block ^ load(&schedule.padded);
  }
  // A window on each table moves the bytes to the front, and puts the marker after them.
  static constexpr uint8_t kMove[] = {0,   1,   2,   3,   4,   5,   6,   7,   8,   9,   10,
                                      11,  12,  13,  14,  15,  128, 128, 128, 128, 128, 128,
                                      128, 128, 128, 128, 128, 128, 128, 128, 128};
  static constexpr uint8_t kMarker[31] = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0x80};
  const size_t missing = -size % 16;
  const Block moved = hn::TableLookupBytesOr0(load(key.data() + size - 16), load(kMove + missing));
  return moved ^ load(kMarker + missing) ^ load(missing == 0 ? &schedule.whole : &schedule.padded);
}

// Keys of one size, end to end.
template <size_t kCount>
HWY_INLINE void hash_group(const Schedule& schedule, const char* keys, size_t size,
                           uint64_t* hashes) {
  Block state[kCount];
  for (Block& block : state) block = hn::Zero(d8);
  for (size_t done = 0; done + 16 < size; done += 16) {
    for (size_t i = 0; i < kCount; ++i) state[i] = state[i] ^ load(keys + i * size + done);
    encrypt(schedule, state);
  }
  for (size_t i = 0; i < kCount; ++i) {
    state[i] = state[i] ^ last_block(schedule, {keys + i * size, size});
  }
  encrypt(schedule, state);
  for (size_t i = 0; i < kCount; ++i) hashes[i] = hn::GetLane(hn::BitCast(d64, state[i]));
}

uint64_t cmac_one(const Schedule& schedule, Key key) {
  uint64_t hash;
  hash_group<1>(schedule, key.data(), key.size(), &hash);
  return hash;
}

#if HWY_ARCH_X86_64 && HWY_TARGET <= HWY_AVX2
bool has_vaes() {
  unsigned a, b, c = 0, d;
  __get_cpuid_count(7, 0, &a, &b, &c, &d);
  return (c & bit_VAES) != 0;
}

// Hashes 8-byte keys 16 at a time, two to an instruction, and returns how many it took. Highway
// uses VAES only beside AVX-512, which would leave out Zen 3 and Alder Lake.
size_t hash_words(const Schedule& schedule, const Keys& keys, uint64_t* hashes) {
  static const bool wide = has_vaes();
  if (!wide) return 0;
  const hn::Full256<uint64_t> d;
  const auto twice = [](const Schedule::Block& block) HWY_ATTR {
    return hn::BitCast(hn::Full256<uint64_t>(), hn::LoadDup128(hn::Full256<uint8_t>(), &block[0]));
  };
  const auto mask = twice(schedule.padded) ^ twice(schedule.rounds[0]);
  const auto low = hn::InterleaveLower(d, mask, mask);
  const auto high = hn::InterleaveUpper(d, mask, mask) ^ hn::Set(d, 0x80);
  const size_t count = keys.size() / 16 * 16;
  const auto* bytes = reinterpret_cast<const uint8_t*>(keys.bytes());
  for (size_t first = 0; first < count; first += 16) {
    hn::Vec256<uint64_t> state[8];
    for (size_t i = 0; i < 4; ++i) {
      const uint8_t* four = bytes + 8 * (first + 4 * i);
      const auto words = hn::BitCast(d, hn::LoadU(hn::Full256<uint8_t>(), four)) ^ low;
      state[2 * i] = hn::InterleaveLower(d, words, high);
      state[2 * i + 1] = hn::InterleaveUpper(d, words, high);
    }
#pragma GCC unroll 9
    for (size_t round = 1; round < 10; ++round) {
      const auto key = twice(schedule.rounds[round]);
      for (auto& two : state) asm("vaesenc %1, %0, %0" : "+x"(two.raw) : "x"(key.raw));
    }
    const auto key = twice(schedule.rounds[10]);
    for (auto& two : state) asm("vaesenclast %1, %0, %0" : "+x"(two.raw) : "x"(key.raw));
    for (size_t i = 0; i < 4; ++i) {
      hn::StoreU(hn::InterleaveLower(d, state[2 * i], state[2 * i + 1]), d, hashes + first + 4 * i);
    }
  }
  return count;
}
#else
size_t hash_words(const Schedule&, const Keys&, uint64_t*) { return 0; }
#endif

void cmac_many(const Schedule& schedule, const Keys& batch, uint64_t* hashes) {
  const Keys keys = batch.simplified();
  size_t i = 0;
  if (keys.offsets() == nullptr) {
    if (keys.width() == 8) i = hash_words(schedule, keys, hashes);
    for (; i + 8 <= keys.size(); i += 8) {
      hash_group<8>(schedule, keys[i].data(), keys.width(), hashes + i);
    }
  }
  for (; i < keys.size(); ++i) hash_group<1>(schedule, keys[i].data(), keys[i].size(), hashes + i);
}

}  // namespace
}  // namespace wilt::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wilt {

HWY_EXPORT(expand_seed);
HWY_EXPORT(cmac_one);
HWY_EXPORT(cmac_many);

Aes::Aes(const Seed& seed) {
  HWY_DYNAMIC_DISPATCH(expand_seed)(seed, schedule_);
  hash_one_ = HWY_DYNAMIC_DISPATCH(cmac_one);
}

void Aes::operator()(const Keys& keys, uint64_t* hashes) const {
  HWY_DYNAMIC_DISPATCH(cmac_many)(schedule_, keys, hashes);
}

}  // namespace wilt
#endif
