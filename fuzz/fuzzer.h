// One line makes an adapter (targets/adapter.h) a libFuzzer target:
//
//   WILT_FUZZER(Mine)         sequences of operations, against an exact multiset
//   WILT_LOAD_FUZZER(Mine)    damaged saved bytes; in a program of its own
//
// Link wilt::fuzz, and build with -fsanitize=fuzzer,address,undefined.
#pragma once

#include "wilt/fuzz/detail/entry_points.h"
#include "wilt/targets/adapter.h"

#define WILT_FUZZER_OF(make, ...)                                             \
  static const ::wilt::Fuzzer& wilt_fuzzer() {                                \
    static const auto one = make(#__VA_ARGS__, ::wilt::resolve<__VA_ARGS__>); \
    return *one;                                                              \
  }                                                                           \
  WILT_FUZZER_ENTRY_POINTS(wilt_fuzzer())

#define WILT_FUZZER(...) WILT_FUZZER_OF(::wilt::detail::sequence_fuzzer_of, __VA_ARGS__)
#define WILT_LOAD_FUZZER(...) WILT_FUZZER_OF(::wilt::detail::load_fuzzer_of, __VA_ARGS__)
