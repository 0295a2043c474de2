// A command as data. Only main.cpp knows the argument parser, which is slow to compile.
#pragma once

#include <cstdint>
#include <cstdio>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "wilt/core/seed.h"

namespace wilt {

// Receives the option's value, and throws Error if it is bad. The message follows "--name VALUE: ".
using Setter = std::function<void(const std::string& value)>;

// An option, or a positional argument.
struct Parameter {
  enum Use { once, required, repeated };  // a repeated option also takes a list, split at commas

  std::string name;   // "--rate", or "TARGET" for a positional argument
  std::string value;  // "P" in the help; empty for a flag or a positional argument
  std::string help;
  Setter set;
  Use use = once;
  bool writes = false;  // to the FILE that it names
};

struct Command {
  std::string name;
  std::string summary;
  std::string examples;  // command lines, one to a line
  std::vector<Parameter> parameters;
  std::function<int()> run;  // returns the exit status
};

uint64_t parse_count(const std::string& text, uint64_t least, uint64_t most);  // also 1e6, 1,000
double parse_number(const std::string& text, double least, double most);
double parse_rate(const std::string& text);  // strictly between 0 and 1
Seed parse_seed(const std::string& text);

// Options that several commands have. The references must outlive the command.
Parameter output_option(std::string name, std::string help, std::string& path);  // checked at once
Parameter json_option(std::string& path);
Parameter run_seed_option(uint64_t& run_seed);  // also sets it to a fresh value, as the default

// Whether the stream is a terminal and NO_COLOR is not set.
bool use_colour(FILE* stream = stdout);

// Where text for people goes: standard output, unless one of these output paths takes that.
FILE* stream_beside(const std::vector<std::string>& paths);

Command targets_command();
Command checks_command();
Command audit_command();
Command attack_command();
Command demo_command();
Command fuzz_command();
Command size_command();
Command measure_command();

}  // namespace wilt
