// The generic sequence fuzzer on every core design. The input starts by picking one.
#include "wilt/fuzz/own/core_inputs.h"
#include "wilt/fuzz/own/list.h"
#include "wilt/targets/builtin/core_target.h"

namespace wilt {

Fuzzer core_sequence_fuzzer() {
  std::vector<NamedFuzzer> designs;
  for (const std::string& design : core_design_names()) {
    designs.push_back({design, sequence_fuzzer(core_target(design, core_hash_names().front()))});
  }
  const auto run = [designs](std::string_view bytes) {
    Input input(bytes);
    const NamedFuzzer& design = designs[static_cast<size_t>(decode_design(input))];
    design.fuzzer.run(input.take());
  };
  const auto describe = [designs](std::string_view bytes) {
    Input input(bytes);
    const NamedFuzzer& design = designs[static_cast<size_t>(decode_design(input))];
    return design.name + '\n' + design.fuzzer.describe(input.take());
  };
  return {run, designs.front().fuzzer.mutate, describe};
}

}  // namespace wilt
