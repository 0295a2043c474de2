// Undoing the steps that simple hashes are made of.
#pragma once

#include "wilt/core/detail/words.h"

namespace wilt {

// The multiplier that undoes an odd one. Each of Newton's steps doubles the bits that are right.
template <class Word>
constexpr Word inverse_of(Word odd) {
  Word inverse = odd;
  while (inverse * odd != 1) inverse *= 2 - odd * inverse;
  return inverse;
}

// Undoes x ^= x >> shift.
template <class Word>
constexpr Word undo_xor_shift(Word x, unsigned shift) {
  for (; shift < 8 * sizeof x; shift *= 2) x ^= x >> shift;
  return x;
}

}  // namespace wilt
