// Sequences of operations on any target, against the audit's exact multiset.
#include "wilt/fuzz/bounded.h"
#include "wilt/fuzz/decode.h"
#include "wilt/fuzz/fuzzer.h"
#include "wilt/properties/model.h"

namespace wilt {

Fuzzer sequence_fuzzer(const std::shared_ptr<Target>& target) {
  const auto run = [bounded = std::make_shared<BoundedTarget>(target)](std::string_view bytes) {
    bounded->start_input();
    run_script(*bounded, decode_script(Input(bytes)));
  };
  return {.run = run,
          .mutate = [](std::string& bytes, Random&, const Mutation& usual) { usual(bytes, 160); },
          .describe = [](std::string_view bytes) { return describe(decode_script(Input(bytes))); }};
}

}  // namespace wilt
