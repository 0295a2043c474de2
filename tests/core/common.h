// What the core's tests share.
#pragma once

#include <numeric>

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include "wilt/core/designs/balanced.h"
#include "wilt/core/designs/design.h"
#include "wilt/core/filter.h"
#include "wilt/core/hashes/aes.h"
#include "wilt/core/sealed.h"

namespace wilt {

using namespace detail;

inline Seed seed_of(uint64_t number) {
  return Seed::known(std::bit_cast<Seed::Bytes>(std::array<uint64_t, 2>{number, ~number * 3}));
}

inline std::vector<uint64_t> counters(uint64_t first, size_t count) {
  std::vector<uint64_t> values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

inline std::vector<Design> designs_that_take_keys() {
  std::vector<Design> designs = all_designs();
  std::erase_if(designs, is_built_once);
  return designs;
}

// A user's own hash, and the worst there is: the key is the hash.
struct KeyAsHash {
  static constexpr std::string_view name = "key-as-hash";
  explicit KeyAsHash(const Seed&) {}
  uint64_t operator()(Key key) const { return load_word(key.data()); }
};

// Undoes the product by which `solved` places a hash in its first layer.
inline constexpr uint64_t kLayerInverse = 0xf1de83e19937733d;

// A filter of any design that holds the keys.
template <class Hash = SipHash>
FilterBase<Hash> filled(const Shape& shape, const Seed& seed, Keys keys) {
  if (is_built_once(shape.design)) {
    Builder<Hash> builder(seed);
    builder.add(keys);
    return builder.build(shape);
  }
  Filter<Hash> filter(shape, seed);
  filter.insert(keys);
  return filter;
}

template <class Hash>
size_t count_yes(const FilterBase<Hash>& filter, Keys keys) {
  std::vector<uint8_t> answers(keys.size());
  filter.may_contain(keys, answers);
  return std::accumulate(answers.begin(), answers.end(), size_t{0});
}

// Runs `test` on each instruction set that was compiled and that this processor has.
template <class Test>
void for_each_path(Test test) {
#ifdef HWY_COMPILE_ONLY_STATIC
  test();
#else
  const int64_t paths = hwy::SupportedTargets() | HWY_EMU128;
  for (const int64_t path : {HWY_AVX3, HWY_AVX2, HWY_SSE4, HWY_NEON, HWY_EMU128}) {
    if ((paths & path) == 0) continue;
    SCOPED_TRACE(hwy::TargetName(path));
    hwy::SetSupportedTargetsForTest(path);
    test();
  }
  hwy::SetSupportedTargetsForTest(0);
#endif
}

}  // namespace wilt
