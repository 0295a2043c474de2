// An attack's damage in words and bars.
#pragma once

#include <string>
#include <vector>

#include "wilt/attacks/harness.h"

namespace wilt {

// How the keys were found, and what they cost.
std::vector<std::string> describe_search(const Attack& attack, const Damage& damage);

// What the rates mean, and the remedy.
std::vector<std::string> describe_damage(const Attack& attack, const Damage& damage,
                                         Setting setting);

// The rate if one key in a hundred is hostile, where that was measured.
std::optional<double> one_percent_rate(const Damage& damage, Setting setting);

// "  label    57.1%  █████▌", in red for an attack that hurts and otherwise in green.
std::string rate_row(std::string_view label, double rate, bool hurt, bool colour);

// `style` is an ANSI code, such as 1 for bold.
std::string styled(std::string_view text, int style, bool colour);
inline constexpr int kBold = 1, kDim = 2, kRed = 31, kGreen = 32;

}  // namespace wilt
