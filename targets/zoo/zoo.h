// Planted bugs, and sound filters to set beside them.
#pragma once

#include <string>
#include <vector>

#include "wilt/targets/plugin.h"

namespace wilt {

struct Specimen {
  enum Reach { audit, deep, fuzzer };  // `fuzzer`: by the default audit, and by fuzzing too

  std::string name;
  decltype(&wilt_resolve) resolve;
  std::string summary;
  std::string check;   // the one meant to catch it; empty for a sound filter
  std::string report;  // the public report whose kind of fault it re-creates
  Reach reach = audit;
  std::string arguments;  // that the audit needs as well, such as a --set
};

const std::vector<Specimen>& zoo();

// Null if there is none.
const Specimen* find_specimen(std::string_view name);

}  // namespace wilt
