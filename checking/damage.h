// Saved bytes, damaged in the ways that loaders get wrong.
#pragma once

#include <functional>
#include <string>

namespace wilt {

// The sizes and counts in saved bytes are taken to lie this near the start.
inline constexpr size_t kHeaderBytes = 72;

// Receives the damaged bytes, and what was done to them.
using DamageVisitor = std::function<void(const std::string& bytes, const std::string& damage)>;

// Bits flipped and fields overwritten, in the header and the trailer; bytes appended; tails wiped.
void for_each_overwrite(const std::string& good, const DamageVisitor& visit);

// Cut files, also with fields zeroed to match, as in the saved form of a filter of no bits.
void for_each_cut(const std::string& good, const DamageVisitor& visit);

}  // namespace wilt
