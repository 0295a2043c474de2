// libbloom. Its bit array is private, so there is nothing to save.
#include <climits>
#include <stdexcept>

#include <bloom.h>

#include "wilt/targets/adapter.h"

// The filter's hash. The library exports it, but installs no header for it.
extern "C" unsigned murmurhash2(const void* key, int size, unsigned seed);

namespace wilt {
namespace {

class LibBloom {
 public:
  LibBloom(uint64_t capacity, double rate, const Seed&) {
    if (capacity > INT_MAX || bloom_init(&filter_, static_cast<int>(capacity), rate) != 0) {
      throw std::invalid_argument("refused by libbloom");
    }
  }
  LibBloom(const LibBloom&) = delete;
  ~LibBloom() { bloom_free(&filter_); }

  bool insert(Key key) { return bloom_add(&filter_, key.data(), size_of(key)) >= 0; }
  bool contains(Key key) { return bloom_check(&filter_, key.data(), size_of(key)) == 1; }
  void clear() { bloom_reset(&filter_); }

  void locate(Key key, std::vector<uint64_t>& bits) {
    const unsigned first = murmurhash2(key.data(), size_of(key), 0x9747b28c);
    const unsigned step = murmurhash2(key.data(), size_of(key), first);
    for (int i = 0; i < filter_.hashes; ++i) bits.push_back((first + i * step) % filter_.bits);
  }

 private:
  static int size_of(Key key) { return static_cast<int>(key.size()); }

  bloom filter_{};
};

}  // namespace
}  // namespace wilt

WILT_PLUGIN(wilt::LibBloom)
