#include "wilt/core/detail/build.h"

#include <stdexcept>
#include <string>

#include "wilt/core/designs/design.h"
#include "wilt/core/detail/salted_hash.h"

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

Storage build(const Shape& shape, const Seed& seed, std::span<const uint64_t> hashes) {
  validate(shape);
  const BuildSteps& steps = steps_of(shape.design);
  if (shape.salt == 0) return steps.build(shape, hashes);
  const uint64_t secret = remix_secret(seed, shape.salt);
  std::vector<uint64_t> salted(hashes.begin(), hashes.end());
  for (uint64_t& hash : salted) hash = remix(hash, secret);
  steps.sort_distinct(salted);
  return steps.build(shape, salted);
}

}  // namespace wilt::detail
