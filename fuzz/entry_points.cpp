#include "wilt/fuzz/detail/entry_points.h"

#include <cstdlib>
#include <typeinfo>

#include "wilt/base/text.h"
#include "wilt/checking/outcome.h"
#include "wilt/fuzz/generic.h"
#include "wilt/fuzz/markers.h"
#include "wilt/targets/plugin/plugin_target.h"
#include "wilt/targets/violation.h"

namespace wilt::detail {
namespace {

void print_finding(const std::exception& error) {
  const auto* violation = dynamic_cast<const Violation*>(&error);
  const Symptom symptom = violation != nullptr ? violation->symptom : Symptom::crash;
  const std::string how = violation != nullptr ? describe(violation->ending) : typeid(error).name();
  fmt::print(stderr, "{}{} {}{}{}{}\n", kSymptomStart, static_cast<int>(symptom), how,
             kFindingStart, violation != nullptr ? "" : "threw ", printable(error.what()));
}

}  // namespace

std::shared_ptr<const Fuzzer> sequence_fuzzer_of(const char* name, void* (*resolve)(const char*)) {
  return std::make_shared<Fuzzer>(sequence_fuzzer(plugin_target(name, resolve)));
}

std::shared_ptr<const Fuzzer> load_fuzzer_of(const char* name, void* (*resolve)(const char*)) {
  return std::make_shared<Fuzzer>(load_fuzzer(plugin_target(name, resolve)));
}

int run_input(const Fuzzer& fuzzer, const uint8_t* data, size_t size) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  // A crash leaves no chance to describe its input afterwards.
  static const bool describes_first = std::getenv(kDescribeVariable) != nullptr;
  const auto describe = [&] {
    if (fuzzer.describe) fmt::print(stderr, "{}{}{}", kCaseStart, fuzzer.describe(bytes), kCaseEnd);
  };
  if (describes_first) describe();
  try {
    if (bytes.empty()) {
      for (const auto& prepare : fuzzer.preparations) prepare();
    }
    fuzzer.run(bytes);
  } catch (const Skip&) {
    return 0;
  } catch (const std::exception& error) {
    if (!describes_first) describe();
    print_finding(error);
    std::abort();
  }
  return 0;
}

size_t mutate_input(const Fuzzer& fuzzer, uint8_t* data, size_t size, size_t most, unsigned seed,
                    decltype(&LLVMFuzzerMutate) engine) {
  const Mutation usual = [&](std::string& bytes, size_t longest) {
    longest = std::min(longest, most);
    const size_t kept = std::min(bytes.size(), longest);
    bytes.resize(longest);
    bytes.resize(engine(reinterpret_cast<uint8_t*>(bytes.data()), kept, longest));
  };
  std::string bytes(reinterpret_cast<char*>(data), size);
  Random random(seed);
  fuzzer.mutate(bytes, random, usual);
  return bytes.copy(reinterpret_cast<char*>(data), most);
}

}  // namespace wilt::detail
