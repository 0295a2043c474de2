// The first 64 bits of AES-128-CMAC (RFC 4493): the fast keyed hash, where the processor has AES.
#pragma once

#include <array>

#include "wilt/core/hash.h"

namespace wilt {

class Aes {
 public:
  static constexpr std::string_view name = "aes";

  struct Schedule {
    using Block = std::array<uint8_t, 16>;
    std::array<Block, 11> rounds;
    Block whole, padded;  // CMAC's subkeys, for the two kinds of last block
  };

  explicit Aes(const Seed& seed);

  uint64_t operator()(Key key) const { return hash_one_(schedule_, key); }
  void operator()(const Keys& keys, uint64_t* hashes) const;

 private:
  alignas(16) Schedule schedule_;
  uint64_t (*hash_one_)(const Schedule&, Key);
};

}  // namespace wilt
