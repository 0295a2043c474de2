// The 128-bit key of a filter's hash.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "wilt/core/detail/words.h"

namespace wilt {

class Seed {
 public:
  using Bytes = std::array<uint8_t, 16>;

  // Drawn from the operating system.
  static Seed secret();

  // Whoever learns these bytes can choose keys against the filter.
  static Seed known(const Bytes& bytes) { return Seed(bytes); }

  // As text: 32 hexadecimal digits. White space around them is ignored, and anything else throws
  // std::invalid_argument.
  static Seed from_hex(std::string_view text);
  std::string to_hex() const;

  const Bytes& bytes() const { return bytes_; }

  // Little-endian halves, 0 or 1; and their XOR, for hashes that take 64 bits.
  uint64_t half(size_t which) const { return load_word(bytes_.data() + 8 * which); }
  uint64_t folded() const { return half(0) ^ half(1); }

  bool operator==(const Seed&) const = default;

 private:
  constexpr explicit Seed(const Bytes& bytes) : bytes_(bytes) {}

  Bytes bytes_;
};

}  // namespace wilt
