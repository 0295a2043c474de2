#include "wilt/fuzz/own/list.h"

#include "wilt/targets/catalog.h"

namespace wilt {

std::vector<NamedFuzzer> own_fuzzers() {
  return {
      {"sequence", core_sequence_fuzzer()},
      {"format", format_fuzzer()},
#ifdef WILT_HAS_REFERENCE_HASHES
      {"hashes", {fuzz_hashes}},
#endif
      {"batches", {fuzz_batches}},
      {"sizing", {fuzz_sizing}},
      {"health", {fuzz_health}},
      {"key_file", {fuzz_key_file}},
      {"target_name", {fuzz_target_name}},
      {"pipe", {fuzz_pipe}},
  };
}

std::vector<NamedFuzzer> fuzzers_of(const std::string& target_name, const TargetOptions& options) {
  const std::shared_ptr<Target> target = open_target(target_name, {}, options);
  std::vector<NamedFuzzer> fuzzers = {{"sequence", sequence_fuzzer(target)}};
  if (!target->traits().has(Operation::load)) return fuzzers;
  const bool is_core = parse_target_name(target_name).kind == TargetName::Kind::core;
  const Fuzzer load = load_fuzzer(target);
  fuzzers.push_back({"load", is_core ? with_checksums_repaired(load) : load});
  return fuzzers;
}

}  // namespace wilt
