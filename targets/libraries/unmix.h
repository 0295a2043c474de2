// Undoing the steps that simple hashes are made of. A multiplication is undone by inverse_of.
#pragma once

#include "wilt/core/detail/words.h"

namespace wilt {

// Undoes x ^= x >> shift.
template <class Word>
constexpr Word undo_xor_shift(Word x, unsigned shift) {
  for (; shift < 8 * sizeof x; shift *= 2) x ^= x >> shift;
  return x;
}

}  // namespace wilt
