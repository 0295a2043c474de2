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
  const auto mutate = [of_script = designs.front().fuzzer.mutate](
                          std::string& bytes, Random& random, const Mutation& usual) {
    constexpr uint64_t kTurnsToADesign = 8;
    if (random.one_in(kTurnsToADesign)) return usual(bytes, kLongestUsualInput);
    Input input(bytes);
    decode_design(input);
    std::string script(input.take());
    bytes.resize(bytes.size() - script.size());
    of_script(script, random, usual);
    bytes += script;
  };
  return {run, mutate, describe};
}

}  // namespace wilt
