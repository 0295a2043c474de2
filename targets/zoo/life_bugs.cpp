// Planted bugs in counting, rebuilding and saving, and in what follows those.
#include <atomic>

#include "wilt/targets/zoo/folding.h"
#include "wilt/targets/zoo/lists.h"
#include "wilt/targets/zoo/other_families.h"

namespace wilt::specimens {
namespace {

// It keeps a count only to report it.
struct CountStale : Variant<CountStale> {
  using Variant::Variant;
  void insert(Key key) {
    Bloom::insert(key);
    ++keys;
  }
  void clear() {
    Bloom::clear();
    keys = 0;
  }
  static CountStale load(std::string_view bytes, const Seed& seed) {
    CountStale filter = Variant::load(bytes, seed);
    filter.keys = filter.estimate();
    return filter;
  }
  double count() const { return keys; }
  double keys = 0;
};

struct FoldSkipsTail : SoundFolding {
  static size_t words_folded(size_t half) { return half - 1; }
};

struct FoldsWhenFull : SoundFolding {
  static constexpr uint64_t kLeastRoomToFold = 1;
};

struct LoadsFull : SoundFolding {
  static constexpr bool kLoadsCapacity = false;
};

// Its files load in zoo:sound, and the other way round.
struct SwapsBytes : Variant<SwapsBytes> {
  using Variant::Variant;
  std::string save() const {
    SwapsBytes copy = *this;
    copy.swap_bytes();
    return copy.Bloom::save();
  }
  static SwapsBytes load(std::string_view bytes, const Seed& seed) {
    SwapsBytes filter = Variant::load(bytes, seed);
    filter.swap_bytes();
    return filter;
  }
  void swap_bytes() {
    for (uint64_t& word : words_) word = __builtin_bswap64(word);
  }
};

struct LoadsOneChunk : Variant<LoadsOneChunk> {
  using Variant::Variant;
  static LoadsOneChunk load(std::string_view bytes, const Seed& seed) {
    constexpr size_t kChunkWords = (10 << 20) / 8;
    LoadsOneChunk filter = Variant::load(bytes, seed);
    for (size_t i = kChunkWords; i < filter.words_.size(); ++i) filter.words_[i] = 0;
    return filter;
  }
};

struct Counts21Bits : Folding<> {
  using Folding::Folding;
  explicit Counts21Bits(Folding filter) : Folding(std::move(filter)) {}
  static Counts21Bits load(std::string_view bytes, const Seed& seed) {
    return Counts21Bits(Folding::load(bytes, seed));
  }
  double count() const { return std::fmod(Folding::count(), 0x1p21); }
};

// The keys that come after a load set twice the bits, and are still found.
struct LoadDoublesProbes : Variant<LoadDoublesProbes> {
  using Variant::Variant;
  void insert(Key key) {
    Bloom::insert(key);
    if (was_loaded) Bloom::insert(std::string(key) + " and its padding");
  }
  static LoadDoublesProbes load(std::string_view bytes, const Seed& seed) {
    LoadDoublesProbes filter = Variant::load(bytes, seed);
    filter.was_loaded = true;
    return filter;
  }
  bool was_loaded = false;
};

// Its bits are behind a lock, and its count is not.
struct CountRaces {
  static constexpr uint32_t promises = WILT_KEYED | WILT_CONCURRENT_INSERTS;
  CountRaces(uint64_t capacity, double rate, const Seed& seed) : bits(capacity, rate, seed) {}
  void insert(Key key) {
    const uint64_t before = keys;
    bits.insert(key);
    keys = before + 1;
  }
  bool contains(Key key) const { return bits.contains(key); }
  double count() const { return keys; }
  Locked<> bits;
  std::atomic<uint64_t> keys = 0;
};

// A bucket may have 2 or 4 slots, and the size of the table is worked out for 4.
struct SizedForFourSlots : SoundCuckoo {
  static inline size_t slots = 4;
  static size_t slots_in_use() { return slots; }
};
struct WithBucketOption : Cuckoo<SizedForFourSlots> {
  using Cuckoo::Cuckoo;
  static bool configure(std::string_view name, std::string_view value) {
    SizedForFourSlots::slots = value == "2" ? 2 : 4;
    return name == "bucket" && (value == "2" || value == "4");
  }
};

struct RoundsToNearest : SoundXor {
  static size_t rounded(size_t third) { return third > 4096 ? (third + 180) / 256 * 256 : third; }
};

// Integers are their own hashes, as they are mixed later, and are sorted by their low halves.
struct ComparesLowHalves : SoundXor {
  static uint64_t hash(Key key, const Seed& seed) {
    return key.size() == 8 ? load_word(key.data()) ^ siphash("salt of integers", seed)
                           : siphash(key, seed);
  }
  static void drop_repeats(std::vector<uint64_t>& hashes) {
    std::sort(hashes.begin(), hashes.end(),
              [](uint64_t a, uint64_t b) { return (a & UINT32_MAX) < (b & UINT32_MAX); });
    hashes.erase(std::unique(hashes.begin(), hashes.end()), hashes.end());
  }
};

}  // namespace

std::vector<Specimen> life_bugs() {
  using enum Specimen::Reach;
  return {
      {"count-stale", resolve<CountStale>, "a merge leaves the count as it was", "count.operations",
       "jaybaird/python-bloomfilter 26", fuzzer},
      {"count-wraps", resolve<Counts21Bits>, "the count has 21 bits", "life.millions"},
      {"count-races", resolve<CountRaces>, "concurrent inserts lose updates of the count",
       "threads.inserts"},
      {"shrink-skips", resolve<Folding<FoldSkipsTail>>, "shrinking drops the last word",
       "rebuild.keys", "sile/scalable_cuckoo_filter 21", fuzzer},
      {"shrinks-when-full", resolve<Folding<FoldsWhenFull>>, "a full filter shrinks all the same",
       "rate.after-rebuild"},
      {"old-file", resolve<SwapsBytes>,
       "the saved byte order changed, and the format's number did not", "save.against",
       "apache/arrow 31946", audit, "--against zoo:sound"},
      {"save-unlocked", resolve<Locked<false>>, "a save lets go of the lock half way",
       "threads.saves", "vedhavyas/cuckoo-filter 12"},
      {"loads-one-chunk", resolve<LoadsOneChunk>, "loading stops after 10 MiB", "life.large",
       "RedisBloom 6"},
      {"loads-full", resolve<Folding<LoadsFull>>, "a loaded filter takes no more keys",
       "life.histories"},
      {"load-doubles-probes", resolve<LoadDoublesProbes>,
       "keys that come after a load set twice the bits", "life.histories"},
      {"small-buckets", resolve<WithBucketOption>, "with smaller buckets, the table stays as it is",
       "keys.least-load", "RedisBloom 481", audit, "--set bucket=2"},
      {"unlucky-sizes", resolve<Xor<RoundsToNearest>>, "building fails in narrow bands of sizes",
       "keys.bands", "FastFilter/xor_singleheader 77"},
      {"compares-low-halves", resolve<Xor<ComparesLowHalves>>,
       "repeats of keys such as i << 32 stop the build", "keys.series"},
  };
}

}  // namespace wilt::specimens
