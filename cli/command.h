// A command as data. Only main.cpp knows the argument parser, which is slow to compile.
#pragma once

#include <cstdint>
#include <cstdio>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "wilt/base/numbers.h"
#include "wilt/core/seed.h"
#include "wilt/targets/options.h"

namespace wilt {

// Receives the option's value, and throws Error if it is bad. The message follows "--name VALUE: ".
using Setter = std::function<void(const std::string& value)>;

// An option, or a positional argument.
struct Parameter {
  // An option that is `repeated` also takes a list, split at commas. One of `numbers` is the same,
  // but `set` gets the whole list, in which a comma may group digits. One of `many` is never
  // split; as a positional argument, it is needed at least once.
  enum Use { once, required, repeated, numbers, many };
  enum FileUse { no_file, reads, writes };

  std::string name;   // "--rate", or "TARGET" for a positional argument
  std::string value;  // "P" in the help; empty for a flag or a positional argument
  std::string help;
  Setter set;
  Use use = once;
  FileUse file = no_file;
};

struct Command {
  std::string name;
  std::string summary;
  std::string examples;  // command lines, one to a line
  std::vector<Parameter> parameters;
  std::function<int()> run;  // returns the exit status
};

// The ranges that several commands take. A design may allow less.
inline constexpr uint64_t kLeastBlockBits = 256, kMostBlockBits = 4096;
inline constexpr uint64_t kMostBitsPerKey = 256, kMostHashes = 64, kMostJobs = 256;

Seed parse_seed(const std::string& text);

// Options that several commands have. The references must outlive the command.
Parameter input_option(std::string name, std::string help, std::string& path);
Parameter output_option(std::string name, std::string help, std::string& path);  // checked at once
Parameter json_option(std::string& path);
Parameter set_option(TargetOptions& options);
Parameter run_seed_option(uint64_t& run_seed);  // also sets it to a fresh value, as the default

// Whether the stream is a terminal and NO_COLOR is not set.
bool use_colour(FILE* stream = stdout);

// Where text for people goes: standard output, unless one of these output paths takes that.
FILE* stream_beside(const std::vector<std::string>& paths);

Command targets_command();
Command checks_command();
Command audit_command();
Command attack_command();
Command inspect_command();
Command demo_command();
Command fuzz_command();
Command size_command();
Command measure_command();

}  // namespace wilt
