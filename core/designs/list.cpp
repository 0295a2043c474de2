// Every design.
#include <stdexcept>

#include "wilt/core/designs/design.h"

namespace wilt::detail {

const DesignSpec& classic_spec();
const DesignSpec& blocked_spec();
const DesignSpec& split_block_spec();
const DesignSpec& two_choice_spec();
const DesignSpec& threshold_spec();
const DesignSpec& threshold3_spec();
const DesignSpec& packed_spec();
const DesignSpec& solved_spec();

// In the order of `Design`.
constexpr std::array kSpecs = {classic_spec,   blocked_spec,    split_block_spec, two_choice_spec,
                               threshold_spec, threshold3_spec, packed_spec,      solved_spec};

const DesignSpec& spec_of(Design design) {
  const auto index = static_cast<size_t>(design);
  if (index >= kSpecs.size()) throw std::invalid_argument("there is no such design");
  return kSpecs[index]();
}

}  // namespace wilt::detail

namespace wilt {

std::vector<Design> all_designs() {
  std::vector<Design> designs(detail::kSpecs.size());
  for (size_t i = 0; i < designs.size(); ++i) designs[i] = static_cast<Design>(i);
  return designs;
}

}  // namespace wilt
