#include "wilt/tests/attacks/jammable.h"

#include <map>

#include "wilt/core/hashes/murmur3.h"
#include "wilt/targets/plugin/plugin_target.h"
#include "wilt/targets/zoo/other_families.h"

namespace wilt {
namespace {

using specimens::Cuckoo;

class GrowingCuckoo {
 public:
  GrowingCuckoo(uint64_t capacity, double rate, const Seed& seed)
      : capacity_(capacity), rate_(rate), seed_(seed), tables_{{capacity, rate, seed}} {}

  void insert(Key key) {
    while (!tables_.back().insert(key)) tables_.emplace_back(capacity_ *= 2, rate_, seed_);
  }
  bool contains(Key key) {
    return std::any_of(tables_.begin(), tables_.end(),
                       [key](Cuckoo<>& one) { return one.contains(key); });
  }

 private:
  uint64_t capacity_;
  double rate_;
  Seed seed_;
  std::vector<Cuckoo<>> tables_;
};

class TrustingXor {
 public:
  TrustingXor(uint64_t capacity, double rate, const Seed& seed)
      : filter_(capacity, rate, seed), hash_(seed) {}

  void insert(Key key) {
    const uint64_t hash = hash_(key);
    collided_ |= keys_.emplace(hash, key).first->second != key;
    filter_.insert(bytes_of(hash));
  }
  bool seal() { return !collided_ && filter_.seal(); }
  bool contains(Key key) const {
    const uint64_t hash = hash_(key);
    return filter_.contains(bytes_of(hash));
  }

 private:
  specimens::Xor<> filter_;
  weak::Murmur3 hash_;
  std::map<uint64_t, std::string> keys_;
  bool collided_ = false;
};

struct FixedCuckoo : Cuckoo<> {
  FixedCuckoo(uint64_t capacity, double rate, const Seed&)
      : Cuckoo(capacity, rate, Seed::known({})) {}
};

}  // namespace

std::unique_ptr<Target> growing_cuckoo() {
  return plugin_target("growing cuckoo", resolve<GrowingCuckoo>);
}

std::unique_ptr<Target> xor_without_a_check_for_collisions() {
  return plugin_target("trusting xor", resolve<TrustingXor>);
}

std::unique_ptr<Target> bare_cuckoo(bool removes) {
  return plugin_target("bare cuckoo", [removes](std::string_view name) {
    const bool hidden = name == "wilt_promises" || (name == "wilt_remove" && !removes);
    return hidden ? nullptr : resolve<FixedCuckoo>(name.data());
  });
}

}  // namespace wilt
