// Reads what libFuzzer, the sanitizers and the fuzzers print.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace wilt {

struct Counts {
  uint64_t executions = 0;
  uint64_t coverage = 0;  // edges
  uint64_t corpus = 0;    // inputs
};

struct FuzzFailure {
  std::string summary;    // one line
  std::string signature;  // the same for two failures that are taken for one bug
  std::string example;    // what the input stands for, if the log says
  bool is_limit = false;  // of time or memory, which a busy machine or a slow leak also reach
};

Counts counts_in(std::string_view log);
std::optional<FuzzFailure> failure_in(std::string_view log);

// What stands between the last `start` and the next `end`. Empty if there is no `start`.
std::string_view text_after(std::string_view log, std::string_view start,
                            std::string_view end = "\n");

}  // namespace wilt
