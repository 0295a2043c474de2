// Fuzzers for any target, and the line that makes an adapter (targets/adapter.h) a libFuzzer
// target:
//
//   WILT_FUZZER(Mine)         sequences of operations, against an exact multiset
//   WILT_LOAD_FUZZER(Mine)    damaged saved bytes; in a program of its own
//
// Link wilt::fuzz, and build with -fsanitize=fuzzer,address,undefined.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "wilt/base/random.h"
#include "wilt/targets/adapter.h"
#include "wilt/targets/plugin/plugin_target.h"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t most);

namespace wilt {

// One of libFuzzer's own mutations, to at most `longest` bytes.
using Mutation = std::function<void(std::string& bytes, size_t longest)>;

struct Fuzzer {
  // Throws Violation for a finding.
  std::function<void(std::string_view bytes)> run;

  std::function<void(std::string& bytes, Random&, const Mutation&)> mutate =
      [](std::string& bytes, Random&, const Mutation& usual) { usual(bytes, 400); };

  // What the bytes stand for, if they do not speak for themselves.
  std::function<std::string(std::string_view bytes)> describe;
};

Fuzzer sequence_fuzzer(const std::shared_ptr<Target>& target);

// Its inputs are saved filters as they are, and are loaded under a seed of zeros.
Fuzzer load_fuzzer(const std::shared_ptr<Target>& target);

// The bodies of LLVMFuzzerTestOneInput, which aborts on a finding, and LLVMFuzzerCustomMutator.
int run_input(const Fuzzer& fuzzer, const uint8_t* data, size_t size);
size_t mutate_input(const Fuzzer& fuzzer, uint8_t* data, size_t size, size_t most, unsigned seed,
                    decltype(&LLVMFuzzerMutate) engine);

}  // namespace wilt

#define WILT_FUZZER_ENTRY_POINTS(fuzzer)                                             \
  extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {          \
    return ::wilt::run_input(fuzzer, data, size);                                    \
  }                                                                                  \
  extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t most, \
                                            unsigned seed) {                         \
    return ::wilt::mutate_input(fuzzer, data, size, most, seed, LLVMFuzzerMutate);   \
  }

#define WILT_FUZZER_OF(make, ...)                                                \
  static const ::wilt::Fuzzer& wilt_fuzzer() {                                   \
    static const auto one =                                                      \
        make(::wilt::plugin_target(#__VA_ARGS__, ::wilt::resolve<__VA_ARGS__>)); \
    return one;                                                                  \
  }                                                                              \
  WILT_FUZZER_ENTRY_POINTS(wilt_fuzzer())

#define WILT_FUZZER(...) WILT_FUZZER_OF(::wilt::sequence_fuzzer, __VA_ARGS__)
#define WILT_LOAD_FUZZER(...) WILT_FUZZER_OF(::wilt::load_fuzzer, __VA_ARGS__)
