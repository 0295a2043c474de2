// The two functions that libFuzzer calls, for any Fuzzer.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t most);

namespace wilt {
struct Fuzzer;
}

namespace wilt::detail {

// `resolve` gives the functions of plugin.h by name. `name` is for error messages.
std::shared_ptr<const Fuzzer> sequence_fuzzer_of(const char* name, void* (*resolve)(const char*));
std::shared_ptr<const Fuzzer> load_fuzzer_of(const char* name, void* (*resolve)(const char*));

// Aborts on a finding.
int run_input(const Fuzzer& fuzzer, const uint8_t* data, size_t size);
size_t mutate_input(const Fuzzer& fuzzer, uint8_t* data, size_t size, size_t most, unsigned seed,
                    decltype(&LLVMFuzzerMutate) engine);

}  // namespace wilt::detail

#define WILT_FUZZER_ENTRY_POINTS(fuzzer)                                                   \
  extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {                \
    return ::wilt::detail::run_input(fuzzer, data, size);                                  \
  }                                                                                        \
  extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t most,       \
                                            unsigned seed) {                               \
    return ::wilt::detail::mutate_input(fuzzer, data, size, most, seed, LLVMFuzzerMutate); \
  }
