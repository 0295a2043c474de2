// An attack's damage in words and bars.
#pragma once

#include <string>
#include <vector>

#include "wilt/attacks/harness.h"
#include "wilt/base/text.h"

namespace wilt {

// What the rates mean, and the remedy, in one line.
std::string verdict(const Attack& attack, const Damage& damage);

// The whole result, for a terminal and as sentences for a page.
std::string report_text(const std::string& title, const Attack& attack, const Damage& damage,
                        Setting setting, bool colour);
std::vector<std::string> report_lines(const Attack& attack, const Damage& damage, Setting setting);

// The rate if one key in a hundred is hostile, where that was measured.
std::optional<double> one_percent_rate(const Damage& damage, Setting setting);

// "  label    57.1%  █████▌", in red for an attack that hurts and otherwise in green.
std::string rate_row(std::string_view label, double rate, bool hurt, bool colour);

}  // namespace wilt
