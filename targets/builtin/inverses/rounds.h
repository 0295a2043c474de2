// What xxHash and MurmurHash3 do to each word of a key, before the seed comes into it.
#pragma once

#include <bit>
#include <cstdint>
#include <initializer_list>
#include <string>

#include "wilt/core/keys.h"
#include "wilt/targets/libraries/unmix.h"

namespace wilt {

// Multiply, rotate, multiply.
template <class Word>
struct Round {
  constexpr Round(Word first, int bits, Word second)
      : before(first),
        after(second),
        undo_before(inverse_of(first)),
        undo_after(inverse_of(second)),
        rotation(bits) {}

  constexpr Word apply(Word word) const { return std::rotl(word * before, rotation) * after; }
  constexpr Word undo(Word word) const {
    return std::rotr(word * undo_after, rotation) * undo_before;
  }

  Word before, after, undo_before, undo_after;
  int rotation;
};

inline constexpr uint64_t kXxPrime1 = 0x9e3779b185ebca87, kXxPrime2 = 0xc2b2ae3d27d4eb4f;
inline constexpr Round<uint64_t> kXxh64Round(kXxPrime2, 31, kXxPrime1);

inline constexpr uint64_t kMurmurC1 = 0x87c37b91114253d5, kMurmurC2 = 0x4cf5ad432745937f;
inline constexpr Round<uint64_t> kMurmurEvenRound(kMurmurC1, 31, kMurmurC2);
inline constexpr Round<uint64_t> kMurmurOddRound(kMurmurC2, 33, kMurmurC1);

template <class Word>
std::string key_of_words(std::initializer_list<Word> words) {
  std::string key;
  for (const Word word : words) key += bytes_of<Word>(word);
  return key;
}

}  // namespace wilt
