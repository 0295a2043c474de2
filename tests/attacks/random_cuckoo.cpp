// A cuckoo filter with a fixed seed. It evicts at random and has no slot to spare, so each instance
// refuses another key.
#include <array>
#include <bit>
#include <vector>

#include "wilt/base/random.h"
#include "wilt/core/hashes/siphash.h"
#include "wilt/targets/adapter.h"

namespace {

class RandomCuckoo {
 public:
  static constexpr uint32_t promises = WILT_SLOTS;

  RandomCuckoo(uint64_t capacity, double, const wilt::Seed&)
      : buckets_(std::bit_ceil((capacity + 3) / 4)) {}

  static double rate() { return 8.0 / kFingerprints; }

  bool insert(wilt::Key key) {
    constexpr size_t kMostEvictions = 10;
    auto [bucket, fingerprint] = place(key);
    std::vector<uint16_t*> evicted;
    while (evicted.size() < kMostEvictions) {
      if (uint16_t* free = find(bucket, fingerprint, 0)) {
        *free = fingerprint;
        return true;
      }
      evicted.push_back(&buckets_[bucket][random_.below(4)]);
      std::swap(fingerprint, *evicted.back());
      bucket = other(bucket, fingerprint);
    }
    for (; !evicted.empty(); evicted.pop_back()) std::swap(fingerprint, *evicted.back());
    return false;
  }

  bool contains(wilt::Key key) {
    const auto [bucket, fingerprint] = place(key);
    return find(bucket, fingerprint, fingerprint) != nullptr;
  }

 private:
  static constexpr uint64_t kFingerprints = 4095;

  std::pair<size_t, uint16_t> place(wilt::Key key) const {
    const uint64_t hash = wilt::SipHash(wilt::Seed::known({}))(key);
    return {hash % buckets_.size(), 1 + (hash >> 32) % kFingerprints};
  }
  size_t other(size_t bucket, uint16_t fingerprint) const {
    return (bucket ^ wilt::scramble(fingerprint)) % buckets_.size();
  }
  uint16_t* find(size_t bucket, uint16_t fingerprint, uint16_t wanted) {
    for (const size_t index : {bucket, other(bucket, fingerprint)}) {
      for (uint16_t& slot : buckets_[index]) {
        if (slot == wanted) return &slot;
      }
    }
    return nullptr;
  }

  std::vector<std::array<uint16_t, 4>> buckets_;
  wilt::Random random_{wilt::Seed::secret().half(0)};
};

}  // namespace

WILT_PLUGIN(RandomCuckoo)
