// The fuzzers of wilt's own code. Each is one file in this folder, and one line in own_fuzzers().
#pragma once

#include <vector>

#include "wilt/fuzz/generic.h"
#include "wilt/targets/options.h"

namespace wilt {

struct NamedFuzzer {
  std::string name;  // also that of its folder in fuzz/corpus
  Fuzzer fuzzer;
};

std::vector<NamedFuzzer> own_fuzzers();

// The generic fuzzers that apply to a target. Throws Error if it cannot be opened.
std::vector<NamedFuzzer> fuzzers_of(const std::string& target_name,
                                    const TargetOptions& options = {});

Fuzzer core_sequence_fuzzer();
Fuzzer format_fuzzer();
void fuzz_hashes(std::string_view bytes);
void fuzz_batches(std::string_view bytes);
void fuzz_sizing(std::string_view bytes);
void fuzz_health(std::string_view bytes);
void fuzz_key_file(std::string_view bytes);
void fuzz_target_name(std::string_view bytes);
void fuzz_pipe(std::string_view bytes);

// Gives most mutants of a saved core filter a valid checksum, so that they get past it.
Fuzzer with_checksums_repaired(Fuzzer fuzzer);

}  // namespace wilt
