// A plugin that ignores its seed, but is keyed by a secret that each process draws.
#include "wilt/core/filter.h"
#include "wilt/targets/adapter.h"

namespace {

const wilt::Seed kSecret = wilt::Seed::secret();

struct Salted {
  Salted(uint64_t capacity, double rate, const wilt::Seed&)
      : filter(wilt::shape_for_rate(capacity, rate, {}), kSecret) {}
  void insert(wilt::Key key) { filter.insert(key); }
  bool contains(wilt::Key key) { return filter.may_contain(key); }

  wilt::Filter<> filter;
};

}  // namespace

WILT_PLUGIN(Salted)
