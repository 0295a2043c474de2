// Planted bugs that crash, hang or eat memory.
#include <memory>

#include "wilt/targets/zoo/bloom.h"
#include "wilt/targets/zoo/lists.h"

namespace wilt::specimens {
namespace {

// The least integer has no positive twin. Planted at 16 bits: at 32 it takes billions of keys.
struct NegativeIndex : Sound {
  static uint64_t position(uint64_t hash, uint64_t probe, Shape shape) {
    const auto magnitude = static_cast<int16_t>(std::abs(static_cast<int16_t>(hash)));
    return magnitude < 0 ? static_cast<uint64_t>(magnitude) : Sound::position(hash, probe, shape);
  }
};

struct ZeroBits : Sound {
  static Shape shape(uint64_t capacity, double rate) {
    const Shape shape = Sound::shape(capacity, rate);
    return {capacity == 0 ? 1 : shape.bits - 1, shape.probes};
  }
};

struct ZeroCapacityHangs : Sound {
  static Shape shape(uint64_t capacity, double rate) {
    for (volatile uint64_t least = capacity; least < 64;) least = 2 * least;
    return Sound::shape(capacity, rate);
  }
};

struct LoadsEmpty : Sound {
  static Shape loaded(Shape shape, size_t words) {
    refuse_unless((shape.bits + 63) / 64 <= words && shape.bits < 1ULL << 36 &&
                  shape.probes < 1100);
    return shape;
  }
};

struct LoadTrustsSize : Sound {
  static Shape loaded(Shape shape, size_t words) {
    refuse_unless(shape.bits < uint64_t{1} << 37);
    const std::unique_ptr<char[]> buffer(new char[shape.bits / 8 + 1]);
    *static_cast<volatile char*>(buffer.get()) = 0;
    return Sound::loaded(shape, words);
  }
};

struct DestroyLeaks : Variant<DestroyLeaks> {
  using Variant::Variant;
  DestroyLeaks(DestroyLeaks&&) = default;
  ~DestroyLeaks() {
    static std::vector<std::vector<uint64_t>> never_freed;
    never_freed.push_back(std::move(words_));
  }
};

// The tail is loaded as a whole word, and masked afterwards.
struct ReadsPastKey : Sound {
  static uint64_t hash(Key key, const Seed& seed) {
    const volatile char* bytes = key.data();
    [[maybe_unused]] const char last = key.size() % 8 != 0 ? bytes[key.size() | 7] : 0;
    return siphash(key, seed);
  }
};

}  // namespace

std::vector<Specimen> crash_bugs() {
  using enum Specimen::Reach;
  return {
      {"negative-index", resolve<Bloom<NegativeIndex>>, "abs() of the least integer is an index",
       "keys.many", "scalanlp/breeze 442", fuzzer},
      {"zero-bits", resolve<Bloom<ZeroBits>>, "a rate near 1 gives no bits", "settings.edge",
       "RedisBloom 720", fuzzer},
      {"zero-capacity-hangs", resolve<Bloom<ZeroCapacityHangs>>, "a capacity of zero never returns",
       "settings.edge", "tomtomwombat/fastbloom 17", fuzzer},
      {"loads-empty", resolve<Bloom<LoadsEmpty>>, "an empty loaded filter divides by zero",
       "save.damaged", "bitcoin 18515", fuzzer},
      {"load-trusts-size", resolve<Bloom<LoadTrustsSize>>, "a few bytes of input allocate 17 GB",
       "save.damaged", "google/guava 8463", fuzzer},
      {"destroy-leaks", resolve<DestroyLeaks>, "destroy keeps the table", "memory.bounded"},
      {"reads-past-key", resolve<Bloom<ReadsPastKey>>, "the hash reads past the key's end",
       "keys.lengths", "", fuzzer},
  };
}

}  // namespace wilt::specimens
