// The pictures of the HTML report, as SVG. Their size does not depend on the filter's.
#pragma once

#include <string>

#include "wilt/checking/check.h"

namespace wilt {

// Each returns "" if `figures` lacks what it draws.
std::string heat_maps(const Figures& figures);
std::string fill_histogram(const Figures& figures);
std::string damage_plot(const Figures& figures);

}  // namespace wilt
