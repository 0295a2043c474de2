// Planted bugs in hashing and seeding.
#include "wilt/targets/zoo/bloom.h"
#include "wilt/targets/zoo/lists.h"

namespace wilt::specimens {
namespace {

struct Hash32 : Sound {
  static uint64_t hash(Key key, const Seed& seed) { return siphash(key, seed) & UINT32_MAX; }
};

struct WeakOnCounters : Sound {
  static uint64_t hash(Key key, const Seed& seed) {
    uint64_t sum = key.size();
    for (const unsigned char byte : key) sum = 31 * sum + byte;
    return siphash(bytes_of(sum), seed);
  }
};

template <size_t kHashed>
struct EndIgnored : Sound {
  static uint64_t hash(Key key, const Seed& seed) { return siphash(key.substr(0, kHashed), seed); }
};

struct ZerosDropped : Sound {
  static uint64_t hash(Key key, const Seed& seed) {
    return siphash(key.substr(std::min(key.size(), key.find_first_not_of('\0'))), seed);
  }
};

struct SomeSeedsSkipABit : Sound {
  static uint64_t hash(Key key, const Seed& seed) {
    if (key.size() != 13 || seed.bytes()[0] % 8 != 0) return siphash(key, seed);
    return siphash(std::string(key).replace(12, 1, 1, static_cast<char>(key[12] | 0x80)), seed);
  }
};

struct WordsSummed : Sound {
  static uint64_t hash(Key key, const Seed& seed) {
    uint64_t sum = 0;
    for (size_t at = 0; at < key.size(); at += 8) sum += siphash(key.substr(at, 8), seed);
    return sum;
  }
};

struct ConstantKey : Sound {
  static uint64_t hash(Key key, const Seed&) { return siphash(key, Seed::known({0xde, 0xad})); }
};

// Each of the seed's bits has an effect, and yet there are only 2^32 hashes.
struct SeedHashedDown : Sound {
  static uint64_t hash(Key key, const Seed& seed) {
    const uint64_t small = scramble(scramble(seed.half(0)) + seed.half(1)) >> 32;
    Seed::Bytes bytes{};
    std::memcpy(bytes.data(), &small, sizeof small);
    return siphash(key, Seed::known(bytes));
  }
};

struct SeedIgnored : Variant<SeedIgnored> {
  SeedIgnored(uint64_t capacity, double rate, const Seed&)
      : Variant(capacity, rate, Seed::known({})) {}
  static SeedIgnored load(std::string_view bytes, const Seed&) {
    return Variant::load(bytes, Seed::known({}));
  }
};

// Blocks need more bits than the textbook gives, the more so the lower the rate.
struct ClearKeepsHash : Sound {
  static constexpr bool kClearChangesSalt = false;

  static Shape shape(uint64_t capacity, double rate) {
    refuse_unless(rate >= 1e-3);
    const Shape textbook = Sound::shape(capacity, rate);
    return {(textbook.bits + textbook.bits / 8) / 512 * 512 + 512, textbook.probes};
  }
  static uint64_t position(uint64_t hash, uint64_t probe, Shape shape) {
    return hash % (shape.bits / 512) * 512 + draw(hash, probe) % 512;
  }
  static Shape loaded(Shape shape, size_t words) {
    refuse_unless(shape.bits % 512 == 0);
    return Sound::loaded(shape, words);
  }
};

struct ClearKeepsBlocks {
  static constexpr uint32_t promises = WILT_KEYED;

  ClearKeepsBlocks(uint64_t capacity, double rate, const Seed& seed)
      : shape(ClearKeepsHash::shape(capacity, rate)), seed(seed), bits(shape.bits) {}
  void insert(Key key) {
    const uint64_t hash = siphash(key, seed);
    for (uint64_t probe = 0; probe < shape.probes; ++probe) bits[position(hash, probe)] = true;
  }
  bool contains(Key key) const {
    const uint64_t hash = siphash(key, seed);
    uint64_t probe = 0;
    while (probe < shape.probes && bits[position(hash, probe)]) ++probe;
    return probe == shape.probes;
  }
  void clear() {
    bits.assign(bits.size(), false);
    salt += shape.probes;
  }
  uint64_t position(uint64_t hash, uint64_t probe) const {
    return ClearKeepsHash::position(hash, salt + probe, shape);
  }

  Shape shape;
  Seed seed;
  std::vector<bool> bits;
  uint64_t salt = 0;
};

}  // namespace

std::vector<Specimen> hash_bugs() {
  return {
      {"hash-32", resolve<Bloom<Hash32>>, "a 32-bit hash puts a floor under the rate", "rate.low",
       "facebook/rocksdb 6317"},
      {"weak-on-counters", resolve<Bloom<WeakOnCounters>>, "the hash is weak on counters",
       "rate.counters", "bits-and-blooms/bloom 21"},
      {"end-ignored", resolve<Bloom<EndIgnored<64>>>, "the end of the key is not hashed",
       "rate.names", "bloom-filter-scala 29"},
      {"zeros-dropped", resolve<Bloom<ZerosDropped>>, "leading zero bytes are dropped",
       "near.padding", "ethereum/go-ethereum 18092"},
      {"far-end-ignored", resolve<Bloom<EndIgnored<4096>>>, "only 4,096 bytes are hashed",
       "near.long"},
      {"bit-skipped", resolve<Bloom<SomeSeedsSkipABit>>,
       "one seed in eight skips one bit of 13-byte keys", "near.bits"},
      {"words-summed", resolve<Bloom<WordsSummed>>, "the order of words is not hashed",
       "near.rearranged"},
      {"seed-ignored", resolve<SeedIgnored>, "the seed is accepted and ignored", "seed.ignored",
       "twitter/algebird 505"},
      {"seed-32", resolve<Bloom<SeedHashedDown>>, "the seed is hashed down to 32 bits",
       "seed.space"},
      {"clear-keeps-hash", resolve<Bloom<ClearKeepsHash>>,
       "a keyed blocked filter hashes alike after clear", "observer.reuse"},
      {"clear-keeps-blocks", resolve<ClearKeepsBlocks>,
       "a clear salts the bits in a block, and not the choice of block", "observer.reuse"},
      {"constant-key", resolve<Bloom<ConstantKey>>, "SipHash has a public, constant key",
       "attack.pollute", "ipfs/bbloom 30"},
  };
}

}  // namespace wilt::specimens
