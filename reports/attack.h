// The views of `wilt attack`.
#pragma once

#include <string>
#include <vector>

#include "wilt/attacks/harness.h"
#include "wilt/base/text.h"

namespace wilt {

struct AttackReport {
  const Attack* attack;
  std::string target;
  Setting setting;
  std::optional<double> bits_per_key;  // if that sized the filter, and not the rate
  Seed seed;                           // that the attacker knows
  uint64_t run_seed;
  std::vector<std::string> replay;  // the words of the command that repeats the run
  Damage damage;
};

std::string to_text(const AttackReport& report, bool colour);
std::string to_html(const AttackReport& report);
std::string to_json(const AttackReport& report);

// What the rates mean, and the remedy, in one line.
std::string verdict(const Attack& attack, const Damage& damage);

// The rate if one key in a hundred is hostile, where that was measured.
std::optional<double> one_percent_rate(const Damage& damage, Setting setting);

// "  label    57.1%  █████▌", in red for an attack that hurts and otherwise in green.
std::string rate_row(std::string_view label, double rate, bool hurt, bool colour);

}  // namespace wilt
