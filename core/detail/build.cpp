#include "wilt/core/detail/build.h"

#include <stdexcept>
#include <string>

#include "wilt/core/designs/design.h"

namespace wilt::detail {
namespace {

const BuildSteps& steps_of(Design design) {
  if (const BuildSteps* steps = spec_of(design).build_steps()) return *steps;
  throw std::invalid_argument(std::string(name_of(design)) +
                              " takes keys at any time: use wilt::Filter");
}

}  // namespace

void sort_distinct(Design design, std::vector<uint64_t>& hashes) {
  steps_of(design).sort_distinct(hashes);
}

Storage build(const Shape& shape, std::span<const uint64_t> hashes) {
  validate(shape);
  return steps_of(shape.design).build(shape, hashes);
}

}  // namespace wilt::detail
