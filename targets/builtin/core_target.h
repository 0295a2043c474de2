// The core's filters as targets.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "wilt/core/shape.h"
#include "wilt/targets/target.h"

namespace wilt {

// Replaces what sizing by rate would choose.
struct CoreOverrides {
  std::optional<double> bits_per_key;
  std::optional<unsigned> block_bits;
  std::optional<unsigned> probes;

  bool any() const { return bits_per_key || block_bits || probes; }
};

std::vector<std::string> core_design_names();
// The designs, and then `concurrent`, which is `blocked` as a ConcurrentFilter.
std::vector<std::string> core_target_names();
std::vector<std::string> core_hash_names();  // the default first

// Throws Error, which lists the names.
Design parse_design(const std::string& name);

// Both names come from the lists of targets and hashes. Throws Error for overrides that the design
// cannot take.
std::unique_ptr<Target> core_target(std::string_view name, std::string_view hash,
                                    const CoreOverrides& overrides = {});

}  // namespace wilt
