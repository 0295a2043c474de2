// What a fuzzer is, and the two that work on any target.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "wilt/base/random.h"
#include "wilt/targets/target.h"

namespace wilt {

// One of libFuzzer's own mutations, to at most `longest` bytes.
using Mutation = std::function<void(std::string& bytes, size_t longest)>;

// Short inputs run faster, and are long enough for most bugs.
inline constexpr size_t kLongestUsualInput = 400;

struct Fuzzer {
  // Throws Violation for a finding.
  std::function<void(std::string_view bytes)> run;

  std::function<void(std::string& bytes, Random&, const Mutation&)> mutate =
      [](std::string& bytes, Random&, const Mutation& usual) { usual(bytes, kLongestUsualInput); };

  // What the bytes stand for, if they do not speak for themselves.
  std::function<std::string(std::string_view bytes)> describe;

  // They run as part of the empty input, which libFuzzer starts with, so that a failure in one has
  // an input that replays it.
  std::vector<std::function<void()>> preparations;
};

Fuzzer sequence_fuzzer(const std::shared_ptr<Target>& target);

// Its inputs are saved filters as they are, and are loaded under a seed of zeros.
Fuzzer load_fuzzer(const std::shared_ptr<Target>& target);

}  // namespace wilt
