// A remedy for a store whose filter takes no secret seed: store each key with its keyed hash after
// it. Whoever lacks the seed cannot then choose where a key goes, and the keys keep their order.
#pragma once

#include <string>

#include "wilt/core/hashes/siphash.h"

namespace wilt {

// Sorts after the stored form of every smaller key, and before that of all others: a bound for a
// scan. A zero byte is written as 00 ff, so that 00 01 can end the key.
inline std::string tag_bound(Key key) {
  std::string bound;
  for (const char byte : key) {
    bound += byte;
    if (byte == '\0') bound += '\xff';
  }
  return bound.append("\0\1", 2);
}

// What to store, and to look up, in place of the key.
inline std::string with_tag(Key key, const SipHash& hash) {
  const uint64_t tag = hash(key);
  return tag_bound(key).append(bytes_of(tag));
}

// The key that with_tag() was given.
inline std::string without_tag(Key stored) {
  constexpr size_t kEnding = 2 + sizeof(uint64_t);
  std::string key;
  for (size_t i = 0; i + kEnding < stored.size(); i += stored[i] == '\0' ? 2 : 1) key += stored[i];
  return key;
}

}  // namespace wilt
