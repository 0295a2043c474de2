// Sequences of operations on any target, against the audit's exact multiset.
#include <utility>

#include <fmt/core.h>

#include "wilt/fuzz/bounded.h"
#include "wilt/fuzz/decode.h"
#include "wilt/fuzz/generic.h"
#include "wilt/fuzz/markers.h"
#include "wilt/properties/model/model.h"

namespace wilt {
namespace {

constexpr size_t kLongestInput = 160;  // enough for the most steps that a script can have

// The input itself replays the case, so a long one is cut.
std::string describe_for(const Traits& traits, std::string_view bytes) {
  constexpr size_t kLongest = 2000;
  const std::string calls = describe(decode_script(Input(bytes)), traits);
  return calls.size() <= kLongest ? calls : calls.substr(0, calls.rfind('\n', kLongest)) + "\n...";
}

}  // namespace

Fuzzer sequence_fuzzer(const std::shared_ptr<Target>& target) {
  const auto run = [bounded = std::make_shared<BoundedTarget>(target)](std::string_view bytes) {
    Effects effects;
    run_script(bounded->for_one_input(), decode_script(Input(bytes)), effects);
    static bool marked = false;
    if (effects.stored > 0 && !std::exchange(marked, true)) fmt::print(stderr, "{}", kStoredMark);
  };
  const Traits& traits = target->traits();
  const bool has_further_steps = traits.has(Operation::count) || traits.has(Operation::rebuild);
  const auto mutate = [=](std::string& bytes, Random& random, const Mutation& usual) {
    if (bytes.starts_with(kFurtherSteps)) bytes.erase(0, kFurtherSteps.size());
    usual(bytes, kLongestInput);
    if (has_further_steps && !random.one_in(4)) bytes.insert(0, kFurtherSteps);
  };
  return {.run = run, .mutate = mutate, .describe = [target](std::string_view bytes) {
            return describe_for(target->traits(), bytes);
          }};
}

}  // namespace wilt
