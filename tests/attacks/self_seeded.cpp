// A plugin that ignores its seed, and keys each filter with what the function SALT returns.
#include <cstdlib>

#include <unistd.h>

#include "wilt/targets/zoo/bloom.h"

namespace {

struct SelfSeeded : wilt::specimens::Bloom<> {
  static constexpr uint32_t promises = PROMISES;

  static wilt::Seed own_seed() {
    const int salt = SALT();
    wilt::Seed::Bytes bytes{};
    std::memcpy(bytes.data(), &salt, sizeof salt);
    return wilt::Seed::known(bytes);
  }

  SelfSeeded(uint64_t capacity, double rate, const wilt::Seed&)
      : Bloom(capacity, rate, own_seed()) {}
  static void load() = delete;
  void save() = delete;
};

}  // namespace

WILT_PLUGIN(SelfSeeded)
