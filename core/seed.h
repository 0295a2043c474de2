// The 128-bit key of a filter's hash.
#pragma once

#include <array>
#include <cstdint>

namespace wilt {

class Seed {
 public:
  using Bytes = std::array<uint8_t, 16>;

  // Drawn from the operating system.
  static Seed secret();

  // Whoever learns these bytes can choose keys against the filter.
  static Seed known(const Bytes& bytes) { return Seed(bytes); }

  const Bytes& bytes() const { return bytes_; }
  bool operator==(const Seed&) const = default;

 private:
  explicit Seed(const Bytes& bytes) : bytes_(bytes) {}

  Bytes bytes_;
};

}  // namespace wilt
