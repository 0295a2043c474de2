// Sequences of operations on any target, against the audit's exact multiset.
#include <utility>

#include <fmt/core.h>

#include "wilt/fuzz/bounded.h"
#include "wilt/fuzz/decode.h"
#include "wilt/fuzz/fuzzer.h"
#include "wilt/fuzz/markers.h"
#include "wilt/properties/model/model.h"

namespace wilt {
namespace {

// Without the steps that the model passes over.
std::string describe_for(const Traits& traits, std::string_view bytes) {
  Script script = decode_script(Input(bytes));
  std::erase_if(script.steps, [&](const Step& step) {
    return (step.op == Step::locate && !traits.locates) ||
           (step.op == Step::remove && !traits.removes) ||
           (step.op == Step::clear && !traits.clears) ||
           (step.op == Step::merge && !traits.merges) || (step.op == Step::reload && !traits.saves);
  });
  return describe(script);
}

}  // namespace

Fuzzer sequence_fuzzer(const std::shared_ptr<Target>& target) {
  const auto run = [bounded = std::make_shared<BoundedTarget>(target)](std::string_view bytes) {
    bounded->start_input();
    const Tally tally = run_script(*bounded, decode_script(Input(bytes)));
    static bool has_said = false;
    if (tally.stored > 0 && !std::exchange(has_said, true)) fmt::print(stderr, "{}", kStoredMark);
  };
  return {.run = run,
          .mutate = [](std::string& bytes, Random&, const Mutation& usual) { usual(bytes, 160); },
          .describe =
              [target](std::string_view bytes) { return describe_for(target->traits(), bytes); }};
}

}  // namespace wilt
