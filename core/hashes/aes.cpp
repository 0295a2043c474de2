// AES-CMAC on Highway's AES rounds, several keys at a time to hide their latency.
#include "wilt/core/hashes/aes.h"

#include <algorithm>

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
constexpr uint8_t kPadding = 0x80;  // follows a last block that is not whole

constexpr size_t kShortKey = 32;  // the most bytes in two blocks
constexpr size_t kGroup = 8;      // keys that keep the processor's AES units busy

HWY_INLINE Block load(const void* bytes) {
  return hn::LoadU(d8, static_cast<const uint8_t*>(bytes));
}

HWY_INLINE Block block_of(uint64_t low, uint64_t high) {
  const hn::Full64<uint64_t> half;
  return hn::BitCast(d8, hn::Combine(d64, hn::Set(half, high), hn::Set(half, low)));
}

// All of AES but its first step, which adds rounds[0].
template <size_t kCount>
HWY_INLINE void encrypt(const Schedule& schedule, Block (&blocks)[kCount]) {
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
  Block zero[] = {load(&schedule.rounds[0])};
  encrypt(schedule, zero);
  const auto whole = doubled(std::bit_cast<Schedule::Block>(zero[0])), padded = doubled(whole);
  for (size_t size = 0; size <= kShortKey; ++size) {
    Schedule::Block& ending = schedule.endings[size];
    const bool is_whole = size > 0 && size % 16 == 0;
    hn::StoreU(load(is_whole ? &whole : &padded) ^ load(&schedule.rounds[0]), d8, ending.data());
    if (!is_whole) ending[size % 16] ^= kPadding;
  }
}

// Byte shuffles that make a short key's last block of two words: the first and the last eight of
// its last 16 bytes, or of all its bytes.
constexpr auto kLastBlockOrders = [] {
  constexpr uint8_t kZero = 0x80;
  std::array<Schedule::Block, kShortKey + 1> orders{};
  for (size_t size = 8; size <= kShortKey; ++size) {
    for (size_t i = 0, at = size > 16 ? 16 : 0; i < 16; ++i, ++at) {
      orders[size][i] = at >= size ? kZero : at < 8 ? at : at + 16 - size;
    }
  }
  return orders;
}();

// Of the key of 8 to 32 bytes that ends here, with its ending. No branch depends on the size.
HWY_INLINE Block last_of_short_key(const Schedule& schedule, const char* end, size_t size) {
  const Block words = block_of(load_word(end - std::min<size_t>(size, 16)), load_word(end - 8));
  return hn::TableLookupBytesOr0(words, load(&kLastBlockOrders[size])) ^
         load(&schedule.endings[size]);
}

HWY_INLINE Block last_block(const Schedule& schedule, Key key) {
  const size_t size = key.size();
  if (size < 8) return block_of(detail::partial_word(key), 0) ^ load(&schedule.endings[size]);
  const size_t ends_alike = std::min(size, 17 + (size - 1) % 16);
  return last_of_short_key(schedule, key.data() + size, ends_alike);
}

HWY_INLINE uint64_t low_word(Block block) { return hn::GetLane(hn::BitCast(d64, block)); }

// Keys of one size, end to end.
template <size_t kCount>
HWY_INLINE void hash_alike(const Schedule& schedule, const char* keys, size_t size,
                           uint64_t* hashes) {
  Block state[kCount];
  for (Block& block : state) block = hn::Zero(d8);
  for (size_t done = 0; done + 16 < size; done += 16) {
    for (size_t i = 0; i < kCount; ++i) {
      state[i] = state[i] ^ (load(keys + i * size + done) ^ load(&schedule.rounds[0]));
    }
    encrypt(schedule, state);
  }
  for (size_t i = 0; i < kCount; ++i) {
    state[i] = state[i] ^ last_block(schedule, {keys + i * size, size});
  }
  encrypt(schedule, state);
  for (size_t i = 0; i < kCount; ++i) hashes[i] = low_word(state[i]);
}

HWY_INLINE bool are_short(const size_t* offsets) {
  size_t outside = 0;  // its top bit
  for (size_t i = 0; i < kGroup; ++i) {
    const size_t size = offsets[i + 1] - offsets[i];
    outside |= (size - 8) | (kShortKey - size);
  }
  return static_cast<ptrdiff_t>(outside) >= 0;
}

// Keys of 8 to 32 bytes. A branch on each size would be mispredicted, so all are taken to have two
// blocks, and what comes of a first block that is not there is masked out.
HWY_INLINE void hash_short(const Schedule& schedule, const char* bytes, const size_t* offsets,
                           uint64_t* __restrict hashes) {
  static constexpr uint64_t kMasks[2][2] = {{0, 0}, {UINT64_MAX, UINT64_MAX}};
  Block state[kGroup];
  for (size_t i = 0; i < kGroup; ++i) {
    const size_t start = i + 1 < kGroup ? offsets[i] : std::min(offsets[i], offsets[kGroup] - 16);
    state[i] = load(bytes + start) ^ load(&schedule.rounds[0]);
  }
  encrypt(schedule, state);
#pragma GCC unroll 8
  for (size_t i = 0; i < kGroup; ++i) {
    const size_t size = offsets[i + 1] - offsets[i];
    state[i] = (state[i] & load(kMasks[(size - 1) / 16])) ^
               last_of_short_key(schedule, bytes + offsets[i + 1], size);
  }
  encrypt(schedule, state);
  for (size_t i = 0; i < kGroup; ++i) hashes[i] = low_word(state[i]);
}

uint64_t cmac_of_bytes(const Schedule& schedule, Key key) {
  const size_t size = key.size();
  if (size < 8 || size > kShortKey) {
    uint64_t hash;
    hash_alike<1>(schedule, key.data(), size, &hash);
    return hash;
  }
  // Made first, so that it is ready if the branch below is mispredicted.
  const Block last = last_of_short_key(schedule, key.data() + size, size);
  Block state[] = {last};
  if (size > 16) {
    state[0] = load(key.data()) ^ load(&schedule.rounds[0]);
    encrypt(schedule, state);
    state[0] = state[0] ^ last;
  }
  encrypt(schedule, state);
  return low_word(state[0]);
}

uint64_t cmac_of_word(const Schedule& schedule, uint64_t word) {
  Block state[] = {block_of(word, 0) ^ load(&schedule.endings[8])};
  encrypt(schedule, state);
  return low_word(state[0]);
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
  const auto mask = twice(schedule.endings[8]);
  const auto low = hn::InterleaveLower(d, mask, mask);
  const auto high = hn::InterleaveUpper(d, mask, mask);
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
  const size_t* offsets = keys.offsets();
  size_t first = keys.width() == 8 ? hash_words(schedule, keys, hashes) : 0;
  while (first < keys.size()) {
    const size_t end = std::min(first + kGroup, keys.size());
    if (end - first == kGroup && offsets == nullptr) {
      hash_alike<kGroup>(schedule, keys[first].data(), keys.width(), hashes + first);
    } else if (end - first == kGroup && are_short(offsets + first)) {
      hash_short(schedule, keys.bytes(), offsets + first, hashes + first);
    } else {
      for (size_t i = first; i < end; ++i) hashes[i] = cmac_of_bytes(schedule, keys[i]);
    }
    first = end;
  }
}

}  // namespace
}  // namespace wilt::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wilt {

HWY_EXPORT(expand_seed);
HWY_EXPORT(cmac_of_word);
HWY_EXPORT(cmac_of_bytes);
HWY_EXPORT(cmac_many);

Aes::Aes(const Seed& seed) {
  HWY_DYNAMIC_DISPATCH(expand_seed)(seed, schedule_);
  of_word_ = HWY_DYNAMIC_DISPATCH(cmac_of_word);
  of_bytes_ = HWY_DYNAMIC_DISPATCH(cmac_of_bytes);
}

void Aes::operator()(const Keys& keys, uint64_t* hashes) const {
  HWY_DYNAMIC_DISPATCH(cmac_many)(schedule_, keys, hashes);
}

}  // namespace wilt
#endif
