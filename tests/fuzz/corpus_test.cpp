// The committed corpora, replayed without a fuzzing engine and so with any compiler.
#include <gtest/gtest.h>

#include "wilt/base/files.h"
#include "wilt/checking/outcome.h"
#include "wilt/fuzz/own/list.h"

namespace wilt {
namespace {

namespace fs = std::filesystem;

TEST(Corpus, EveryInputPasses) {
  for (const auto& [name, fuzzer] : own_fuzzers()) {
    size_t inputs = 0;
    for (const fs::path& input : fs::directory_iterator(fs::path(WILT_CORPUS) / name)) {
      try {
        fuzzer.run(read_file(input, 1 << 20));
      } catch (const Skip&) {
        continue;
      } catch (const Violation& breach) {
        ADD_FAILURE() << input << ": " << breach.what();
      }
      ++inputs;
    }
    EXPECT_GT(inputs, 0) << name;
  }
}

}  // namespace
}  // namespace wilt
