// Reads what libFuzzer, the sanitizers and the fuzzers print.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "wilt/targets/violation.h"

namespace wilt {

struct Counts {
  uint64_t executions = 0;
  uint64_t edges = 0;   // that were covered
  uint64_t corpus = 0;  // inputs
};

struct FuzzFailure {
  Symptom symptom;
  std::string summary;    // one line
  std::string signature;  // tells apart failures of one symptom: for a crash, its place
  std::string example;    // what the input stands for, if the log says
  bool is_limit = false;  // of time or memory, which a busy machine or a slow leak also reach

  bool is_like(const FuzzFailure& other) const {
    return symptom == other.symptom && signature == other.signature;
  }
};

Counts counts_in(std::string_view log);
std::optional<FuzzFailure> failure_in(std::string_view log);

// What stands between the last `start` and the next `end`. Empty if there is no `start`.
std::string_view text_after(std::string_view log, std::string_view start,
                            std::string_view end = "\n");

}  // namespace wilt
