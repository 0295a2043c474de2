// All that wilt needs to know about the library.
#pragma once

#include <wilt/targets/adapter.h>

#include "bloom.h"

struct BloomAdapter {
  BloomAdapter(uint64_t capacity, double rate, const wilt::Seed&) : bloom(capacity, rate) {}
  void insert(wilt::Key key) { bloom.add(key); }
  bool contains(wilt::Key key) { return bloom.may_contain(key); }

  Bloom bloom;
};
