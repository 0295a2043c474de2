// The views of `wilt size`.
#pragma once

#include <string>

#include "wilt/checking/sizes.h"

namespace wilt {

std::string to_text(const FilterSize& size);
std::string to_json(const FilterSize& size);

std::string to_text(const SizeTable& table);
std::string to_json(const SizeTable& table);

}  // namespace wilt
