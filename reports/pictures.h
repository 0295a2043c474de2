// The pictures of the HTML pages. Their size does not depend on the filter's, and each can be read
// on a phone.
#pragma once

#include <string>

#include "wilt/checking/check.h"

namespace wilt {

// A square cell for each block, shaded by the bits that are set in it.
std::string block_map(const std::vector<uint32_t>& fills, uint64_t block_bits,
                      std::string_view heading, std::string_view caption);
std::string shade_legend();

// Rows of `columns` squares, of which the marked ones stand out: in red if they are `bad`.
std::string grid_of_marks(const std::vector<bool>& marks, size_t columns, bool bad,
                          std::string_view heading, std::string_view caption);

// Each returns "" if `figures` lacks what it draws.
std::string heat_maps(const Figures& figures);
std::string fill_histogram(const Figures& figures);
std::string damage_plot(const Figures& figures);

}  // namespace wilt
