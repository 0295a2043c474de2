#include "wilt/fuzz/fuzzer.h"

#include <cstdlib>

#include "wilt/base/text.h"
#include "wilt/checking/outcome.h"
#include "wilt/fuzz/markers.h"

namespace wilt {

int run_input(const Fuzzer& fuzzer, const uint8_t* data, size_t size) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  // A crash leaves no chance to describe its input afterwards.
  static const bool describes_first = std::getenv(kDescribeVariable) != nullptr;
  const auto describe = [&] {
    if (fuzzer.describe) fmt::print(stderr, "{}{}{}", kCaseStart, fuzzer.describe(bytes), kCaseEnd);
  };
  if (describes_first) describe();
  try {
    fuzzer.run(bytes);
  } catch (const Skip&) {
    return 0;
  } catch (const std::exception& error) {
    if (!describes_first) describe();
    const bool breach = dynamic_cast<const Violation*>(&error) != nullptr;
    fmt::print(stderr, "{}{}{}\n", kFindingStart, breach ? "" : "threw ", printable(error.what()));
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

}  // namespace wilt
