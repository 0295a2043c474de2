// Planted bugs in sizing and indexing, which break the rate.
#include "wilt/targets/zoo/lists.h"
#include "wilt/targets/zoo/other_families.h"

namespace wilt::specimens {
namespace {

struct Index31 : Sound {
  static uint64_t position(uint64_t hash, uint64_t probe, Shape shape) {
    return Sound::position(hash, probe, shape) & INT32_MAX;
  }
};

struct SizeWraps : Sound {
  static Shape shape(uint64_t capacity, double rate) {
    const Shape shape = Sound::shape(capacity, rate);
    return {std::max<uint32_t>(shape.bits, 1), shape.probes};
  }
};

struct ModuloBias : Sound {
  static Shape shape(uint64_t capacity, double rate) {
    refuse_unless(Sound::shape(capacity, rate).bits <= UINT32_MAX);
    return Sound::shape(capacity, rate);
  }
  static uint64_t position(uint64_t hash, uint64_t probe, Shape shape) {
    return (draw(hash, probe) & UINT32_MAX) % shape.bits;
  }
};

struct EvenStride : Sound {
  static Shape shape(uint64_t capacity, double rate) {
    return {std::bit_ceil(Sound::shape(capacity, rate).bits), Sound::shape(capacity, rate).probes};
  }
  static uint64_t position(uint64_t hash, uint64_t probe, Shape shape) {
    return (hash + probe * (hash >> 32)) % shape.bits;
  }
};

struct ProbesCycle : Sound {
  static uint64_t position(uint64_t hash, uint64_t probe, Shape shape) {
    return (hash % shape.bits + probe * (1 + (hash >> 32) % shape.bits)) % shape.bits;
  }
};

struct WholeBlocks : Sound {
  static Shape shape(uint64_t capacity, double rate) {
    return {(Sound::shape(capacity, rate).bits + 511) / 512 * 512,
            Sound::shape(capacity, rate).probes};
  }
  static Shape loaded(Shape shape, size_t words) {
    refuse_unless(shape.bits % 512 == 0);
    return Sound::loaded(shape, words);
  }
};

struct SharedBits : WholeBlocks {
  static uint64_t position(uint64_t hash, uint64_t probe, Shape shape) {
    return draw(hash, probe) % (shape.bits / 64) * 64 + draw(hash, probe) % 64;
  }
};

struct BlockedAsClassic : WholeBlocks {
  static uint64_t position(uint64_t hash, uint64_t probe, Shape shape) {
    return hash % (shape.bits / 512) * 512 + draw(hash, probe) % 512;
  }
};

struct SkewedBlocks : WholeBlocks {
  static uint64_t position(uint64_t hash, uint64_t probe, Shape shape) {
    const uint64_t block = hash % (shape.bits / 512);
    return (block % 8 == 7 ? block - 1 : block) * 512 + draw(hash, probe) % 512;
  }
};

struct WrongFormula : Sound {
  static Shape shape(uint64_t capacity, double rate) {
    const Shape shape = Sound::shape(capacity, rate);
    return {std::min(shape.bits, 12 * capacity + 1), shape.probes};
  }
};

struct RoundingHides : Sound {
  static Shape shape(uint64_t capacity, double rate) {
    const Shape shape = Sound::shape(capacity, rate);
    return {std::bit_ceil(shape.bits - shape.bits / 8), shape.probes};
  }
};

struct LoadDropsProbes : Sound {
  static Shape loaded(Shape shape, size_t words) { return {Sound::loaded(shape, words).bits, 1}; }
};

struct ClearsAnEighth : Variant<ClearsAnEighth> {
  using Variant::Variant;
  void clear() { std::memset(words_.data(), 0, words_.size()); }
};

struct StartsDirty : Variant<StartsDirty> {
  StartsDirty(uint64_t capacity, double rate, const Seed& seed) : Variant(capacity, rate, seed) {
    std::fill(words_.begin(), words_.end(), 0x7b7b7b7b7b7b7b7b);
  }
};

struct RepeatsFill : Variant<RepeatsFill> {
  using Variant::Variant;
  void insert(Key key) { Bloom::insert(contains(key) ? std::string(key) + '+' : key); }
};

struct OwnsUpToLess : Variant<OwnsUpToLess> {
  OwnsUpToLess(uint64_t capacity, double rate, const Seed& seed)
      : Variant(capacity, std::sqrt(rate), seed), promise(std::sqrt(rate)) {}
  double rate() const { return promise; }
  double promise;
};

struct MergeSmears : Variant<MergeSmears> {
  using Variant::Variant;
  bool merge(const MergeSmears& from) {
    if (!Bloom::merge(from)) return false;
    for (size_t i = 1; i < words_.size(); ++i) words_[i] |= from.words_[i - 1];
    return true;
  }
};

}  // namespace

std::vector<Specimen> rate_bugs() {
  using enum Specimen::Reach;
  return {
      {"index-31", resolve<Bloom<Index31>>, "bits past 2^31 are never used", "rate.huge",
       "apache/spark 50933", deep},
      {"size-wraps", resolve<Bloom<SizeWraps>>, "the size wraps around", "settings.huge",
       "jvirkki/libbloom 20"},
      {"modulo-bias", resolve<Bloom<ModuloBias>>, "a 32-bit hash is reduced by a large modulus",
       "rate.huge", "google/guava 1119", deep},
      {"even-stride", resolve<Bloom<EvenStride>>, "a zero or even stride repeats probes",
       "rate.small", "facebook/rocksdb 4120"},
      {"probes-cycle", resolve<Bloom<ProbesCycle>>, "probes cycle in a tiny filter", "rate.tiny",
       "bits-and-blooms/bloom 97"},
      {"shared-bits", resolve<Bloom<SharedBits>>, "word and bit come from the same hash bits",
       "rate.typical", "ben-manes/caffeine 85"},
      {"wrong-formula", resolve<Bloom<WrongFormula>>, "sizing stops at 12 bits a key", "rate.sweep",
       "skull-squadron/bloomfilter 10"},
      {"blocked-as-classic", resolve<Bloom<BlockedAsClassic>>,
       "a blocked filter is sized as a classic one", "rate.sweep", "lancedb/lance 4730"},
      {"loose-stages", resolve<Growing<false>>, "later stages get no tighter rate", "rate.growth",
       "bitly/dablooms 53"},
      {"skewed-blocks", resolve<Bloom<SkewedBlocks>>,
       "one block in eight takes its neighbour's keys", "load.blocks"},
      {"rounding-hides", resolve<Bloom<RoundingHides>>,
       "too few bits, rounded up to a power of two", "rate.tightest"},
      {"owns-up-to-less", resolve<OwnsUpToLess>, "promises 10% when asked for 1%", "rate.own"},
      {"starts-dirty", resolve<StartsDirty>, "a new filter's memory is not zero", "rate.part-full"},
      {"repeats-fill", resolve<RepeatsFill>, "a repeat is recorded as a second key",
       "rate.after-repeats"},
      {"clears-an-eighth", resolve<ClearsAnEighth>, "clear counts words as bytes",
       "rate.after-clear"},
      {"remove-does-nothing", resolve<Counting<true, false>>, "remove leaves the key in place",
       "rate.after-remove"},
      {"merge-smears", resolve<MergeSmears>, "merge also copies each word to the next",
       "rate.after-merge"},
      {"load-drops-probes", resolve<Bloom<LoadDropsProbes>>, "a loaded filter has one probe",
       "rate.after-load"},
  };
}

}  // namespace wilt::specimens
