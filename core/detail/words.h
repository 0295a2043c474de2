// Arithmetic on 64-bit words, and reading them from bytes.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace wilt {

static_assert(std::endian::native == std::endian::little, "wilt needs a little-endian machine");

template <class Word = uint64_t>
Word load_word(const void* bytes) {
  Word word;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

namespace detail {

// The size % 8 bytes that follow the last whole word. Nothing outside `bytes` is read.
inline uint64_t partial_word(std::string_view bytes) {
  const size_t size = bytes.size();
  const char* data = bytes.data();
  // Loads may overlap. There are two shifts because one of 64 bits would be undefined.
  if (size >= 8) return load_word(data + size - 8) >> (63 - 8 * (size % 8)) >> 1;
  if (size >= 4) {
    return load_word<uint32_t>(data) | uint64_t{load_word<uint32_t>(data + size - 4)}
                                           << 8 * (size - 4);
  }
  uint64_t word = 0;
  for (size_t i = 0; i < size; ++i) word |= uint64_t{load_word<uint8_t>(data + i)} << 8 * i;
  return word;
}

// Maps a uniform word to a uniform number below `limit`, by its high bits.
inline uint64_t scale(uint64_t word, uint64_t limit) {
  auto high = static_cast<uint64_t>((static_cast<__uint128_t>(word) * limit) >> 64);
  asm("" : "+r"(high));  // or clang fuses a later shift into `shld`, which is slow on Zen
  return high;
}

// For aligned words that threads share. A bit is only ever set, so no order among them is needed.
inline uint64_t load_atomically(const uint8_t* word) {
  return __atomic_load_n(reinterpret_cast<const uint64_t*>(word), __ATOMIC_RELAXED);
}

inline void or_atomically(uint8_t* word, uint64_t bits) {
  __atomic_fetch_or(reinterpret_cast<uint64_t*>(word), bits, __ATOMIC_RELAXED);
}

inline void copy_atomically(const uint8_t* words, size_t size, void* out) {
  for (size_t at = 0; at < size; at += 8) {
    const uint64_t word = load_atomically(words + at);
    std::memcpy(static_cast<uint8_t*>(out) + at, &word, 8);
  }
}

constexpr uint64_t divide_up(uint64_t a, uint64_t b) { return a / b + (a % b != 0); }

}  // namespace detail
}  // namespace wilt
