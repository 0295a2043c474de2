// The designs, and the numbers that fix where a filter keeps its bits.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace wilt {

// Saved files hold these values, so a new design goes last.
enum class Design : uint8_t {
  classic,
  blocked,
  split_block,
  two_choice,
  threshold,
  threshold3,
  packed,
  solved,
};

std::vector<Design> all_designs();
std::string_view name_of(Design design);
std::optional<Design> design_named(std::string_view name);

// Whether the design is made by a Builder, from all its keys at once.
bool is_built_once(Design design);

// The shapes that a design can have.
struct DesignLimits {
  struct Range {
    uint64_t least, most;
  };
  Range block_bits, probes;
  uint64_t most_blocks;
  uint64_t most_stashed = 0;
};
DesignLimits limits_of(Design design);

struct Options {
  Design design = Design::blocked;
  std::optional<unsigned> block_bits{};  // a power of two from 256 to 4,096; by default 512
  std::optional<unsigned> hashes{};      // the probes of a key; by default the best number

  bool operator==(const Options&) const = default;
};

// Throws std::invalid_argument if the design cannot take these options.
void validate(const Options& options);

struct Shape {
  Design design = Design::blocked;
  uint64_t capacity = 0;
  uint64_t blocks = 0;  // `classic` has none, and counts its 64-bit words here
  unsigned block_bits = 0;
  unsigned hashes = 0;
  uint64_t salt = 0;     // changes the hash. Each clear(), and each later build, adds one
  uint64_t stashed = 0;  // the hashes that a `solved` filter keeps whole. Its build sets this

  // The bits that a key sets and a lookup tests. For `solved`, the bits of a fingerprint.
  unsigned probes() const { return hashes; }
  bool has_blocks() const;
  uint64_t array_bits() const { return blocks * block_bits; }
  uint64_t bytes() const;  // the blocks, and any metadata or stash
  double bits_per_key() const { return 8.0 * bytes() / capacity; }

  bool operator==(const Shape&) const = default;
};

inline constexpr uint64_t kMostKeys = uint64_t{1} << 40;

// Throws std::invalid_argument unless a filter can have this shape.
void validate(const Shape& shape);

}  // namespace wilt
