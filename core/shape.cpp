#include "wilt/core/shape.h"

#include <stdexcept>
#include <string>

#include "wilt/core/designs/design.h"

namespace wilt {
namespace {

using detail::spec_of;

void check_range(Design design, const char* what, uint64_t value, DesignLimits::Range range) {
  if (value >= range.least && value <= range.most) return;
  std::string allowed = std::to_string(range.least);
  if (range.most > range.least) allowed += " to " + std::to_string(range.most);
  throw std::invalid_argument(std::string(name_of(design)) + " takes " + allowed + " " + what +
                              ", not " + std::to_string(value));
}

void check_block_bits(Design design, unsigned bits) {
  check_range(design, "bits a block", bits, limits_of(design).block_bits);
  if (!std::has_single_bit(bits)) {
    throw std::invalid_argument("a block's width must be a power of two, such as 512");
  }
}

}  // namespace

std::string_view name_of(Design design) { return spec_of(design).name(); }

std::optional<Design> design_named(std::string_view name) {
  for (const Design design : all_designs()) {
    if (name_of(design) == name) return design;
  }
  return std::nullopt;
}

bool is_built_once(Design design) { return spec_of(design).build_steps() != nullptr; }

DesignLimits limits_of(Design design) { return spec_of(design).limits(); }

bool Shape::has_blocks() const { return spec_of(design).has_blocks(); }

uint64_t Shape::bytes() const { return spec_of(design).bytes(*this); }

void validate(const Options& options) {
  const Design design = options.design;
  const DesignLimits limits = limits_of(design);
  if (options.block_bits && !spec_of(design).has_blocks()) {
    throw std::invalid_argument(std::string(name_of(design)) +
                                " has no blocks: leave their width out");
  }
  if (options.block_bits) check_block_bits(design, *options.block_bits);
  if (options.hashes) check_range(design, "hashes", *options.hashes, limits.probes);
}

void validate(const Shape& shape) {
  const DesignLimits limits = limits_of(shape.design);
  check_range(shape.design, "keys", shape.capacity, {1, kMostKeys});
  check_block_bits(shape.design, shape.block_bits);
  check_range(shape.design, "hashes", shape.probes(), limits.probes);
  check_range(shape.design, "blocks", shape.blocks, {1, limits.most_blocks});
  check_range(shape.design, "stashed hashes", shape.stashed, {0, limits.most_stashed});
}

}  // namespace wilt
