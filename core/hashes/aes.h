// The first 64 bits of AES-128-CMAC (RFC 4493): the fast keyed hash, where the processor has AES.
#pragma once

#include <array>

#include "wilt/core/detail/words.h"
#include "wilt/core/hash.h"

namespace wilt {

class Aes {
 public:
  static constexpr std::string_view name = "aes";

  struct Schedule {
    using Block = std::array<uint8_t, 16>;
    std::array<Block, 11> rounds;
    // What is added to the last block of a key of 0 to 32 bytes: CMAC's padding and subkey, and
    // rounds[0].
    std::array<Block, 33> endings;
  };

  explicit Aes(const Seed& seed);

  uint64_t operator()(Key key) const {
    return key.size() == 8 ? of_word_(schedule_, load_word(key.data())) : of_bytes_(schedule_, key);
  }
  void operator()(const Keys& keys, uint64_t* hashes) const;

 private:
  alignas(16) Schedule schedule_;
  uint64_t (*of_word_)(const Schedule&, uint64_t);
  uint64_t (*of_bytes_)(const Schedule&, Key);
};

}  // namespace wilt
