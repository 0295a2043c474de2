#include "wilt/core/shape.h"

#include <stdexcept>
#include <string>

#include "wilt/core/designs/design.h"

namespace wilt {
namespace {

void check_range(const Rules& rules, const char* what, uint64_t value, Range range) {
  if (value >= range.least && value <= range.most) return;
  std::string allowed = std::to_string(range.least);
  if (range.most > range.least) allowed += " to " + std::to_string(range.most);
  throw std::invalid_argument(std::string(rules.name) + " takes " + allowed + " " + what +
                              ", not " + std::to_string(value));
}

void check_block_bits(const Rules& rules, unsigned bits) {
  check_range(rules, "bits a block", bits, rules.block_bits);
  if (!std::has_single_bit(bits)) {
    throw std::invalid_argument("a block's width must be a power of two, such as 512");
  }
}

}  // namespace

const Rules& rules_of(Design design) {
  static const Rules* const all[] = {&kClassic,   &kBlocked,    &kSplitBlock, &kTwoChoice,
                                     &kThreshold, &kThreshold3, &kPacked};
  static_assert(std::size(all) == std::size(kDesigns));
  const auto index = static_cast<size_t>(design);
  if (index >= std::size(all)) throw std::invalid_argument("there is no such design");
  return *all[index];
}

std::string_view name_of(Design design) { return rules_of(design).name; }

std::optional<Design> design_named(std::string_view name) {
  for (const Design design : kDesigns) {
    if (name_of(design) == name) return design;
  }
  return std::nullopt;
}

bool is_built_once(Design design) { return rules_of(design).table_bytes > 0; }

uint64_t Shape::bytes() const {
  const uint64_t block_bytes = block_bits / 8;
  return (blocks + divide_up(blocks * rules_of(design).table_bytes, block_bytes)) * block_bytes;
}

void validate(const Options& options) {
  const Rules& rules = rules_of(options.design);
  if (options.block_bits && options.design == Design::classic) {
    throw std::invalid_argument("classic has no blocks: leave their width out");
  }
  if (options.block_bits) check_block_bits(rules, *options.block_bits);
  if (options.hashes) check_range(rules, "hashes", *options.hashes, rules.hashes);
}

void validate(const Shape& shape) {
  const Rules& rules = rules_of(shape.design);
  check_range(rules, "keys", shape.capacity, {1, kMostKeys});
  check_block_bits(rules, shape.block_bits);
  check_range(rules, "hashes", shape.hashes, rules.hashes);
  check_range(rules, "blocks", shape.blocks, {1, rules.most_blocks});
}

}  // namespace wilt
