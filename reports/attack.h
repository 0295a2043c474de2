// The views of `wilt attack`.
#pragma once

#include <string>
#include <vector>

#include "wilt/attacks/exposure.h"
#include "wilt/base/text.h"
#include "wilt/targets/options.h"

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
  TargetOptions options;
  bool has_own_rate = false;  // so the rate of the setting may mean nothing to it
  std::vector<WastedReads> wasted_reads;
  std::optional<HitCount> with_keyed_tag;  // only for the page, and if a secret seed is no help
};

std::string to_text(const AttackReport& report, bool colour);
std::string to_html(const AttackReport& report);
std::string to_json(const AttackReport& report);

// "pollute on rocksdb, 100,000 keys at 1%".
std::string title_of(const AttackReport& report);

// How the keys were chosen, in sentences.
std::vector<std::string> describe_search(const Attack& attack, const Damage& damage);

// What became of the jammed filter, in sentences.
std::string describe(const Jam& jam);

// "1% of the keys", or "no key".
std::string hostile_share(uint64_t hostile_keys, uint64_t capacity);

// "The rate on fresh keys", or "How many victims are lost".
std::string heading_of(const Attack& attack);

// What the rates mean, and the remedy, in one line.
std::string verdict(const Attack& attack, const Damage& damage);

// The rate if one key in a hundred is hostile, where that was measured.
std::optional<double> one_percent_rate(const Damage& damage, Setting setting);

// "  label    57.1%  █████▌", in red for an attack that hurts and otherwise in green.
std::string rate_row(std::string_view label, double rate, bool hurt, bool colour);

}  // namespace wilt
