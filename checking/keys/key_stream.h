// Ordinary keys: random to look at, never repeated, and made without storing them.
#pragma once

#include <string>

#include "wilt/base/random.h"
#include "wilt/core/keys.h"
#include "wilt/targets/target.h"

namespace wilt {

// Enough keys to hide the cost of a call, and few enough to stay in cache.
inline constexpr size_t kBatchKeys = 8192;

// A copy gives the same keys again. Keys from different streams can coincide if they are under
// 8 bytes wide, so stored and absent keys should come from one stream.
class KeyStream {
 public:
  KeyStream(size_t width, Random& random);
  // Of the target's key size, or else 8 bytes; for a filter of text, 11 letters and digits.
  KeyStream(const Traits& traits, Random& random);

  // The view lasts until the next call. Throws Skip when keys so narrow have run out.
  Keys next(size_t count);
  KeyList take(size_t count) { return KeyList(next(count)); }

  // A copy that has passed over so many keys.
  KeyStream after(uint64_t count) const {
    KeyStream later = *this;
    later.made_ += count;
    return later;
  }

 private:
  size_t width_;
  bool is_text_ = false;
  uint64_t salt_[2];
  uint64_t made_ = 0;
  std::string buffer_;
};

}  // namespace wilt
