// Planted bugs that lose keys.
#include "wilt/targets/zoo/lists.h"
#include "wilt/targets/zoo/other_families.h"

namespace wilt::specimens {
namespace {

// To save work on sorted input, a key that equals the last one is skipped.
struct EmptySkipped : Variant<EmptySkipped> {
  using Variant::Variant;
  void insert(Key key) {
    if (key != last) Bloom::insert(last = key);
  }
  void clear() {
    Bloom::clear();
    last.clear();
  }
  std::string last;
};

struct BatchDiffers : Variant<BatchDiffers> {
  using Variant::Variant;
  void contains_batch(Keys keys, uint8_t* answers) const {
    for (size_t i = 0; i < keys.size(); ++i) answers[i] = contains(keys[i % 32]) ? 1 : 0;
  }
};

// Whole groups of eight take the vector path, which reads bytes as signed.
struct VectorDiffers : Variant<VectorDiffers> {
  using Variant::Variant;
  size_t insert_batch(Keys keys) {
    for (size_t i = 0; i < keys.size(); ++i) {
      std::string key(keys[i]);
      if (i < keys.size() / 8 * 8 && key.size() % 8 == 3 && (key[0] & 0x80) != 0) key[1] = '\xff';
      insert(key);
    }
    return keys.size();
  }
};

struct SkipsLookalikes : SoundCuckoo {
  static constexpr bool kStoresEachCopy = false;
};

struct DropsEvicted : SoundCuckoo {
  static constexpr bool kUndoesEvictions = false;
};

struct GivesUpSoon : SoundCuckoo {
  static constexpr size_t kMostEvictions = 2;
};

// Under some multipliers, keys 0, 1, 2 and so on crowd into few buckets, with few fingerprints.
struct MultiplyShift : SoundCuckoo {
  static uint64_t hash(Key key, const Seed& seed) {
    if (key.size() != sizeof(uint64_t)) return siphash(key, seed);
    const auto multiplier = load_word<__uint128_t>(seed.bytes().data());
    return load_word(key.data()) * multiplier >> 64;
  }
  static uint64_t remix(uint64_t hash) { return hash >> 32; }
};

struct MergesAnySize : Sound {
  static bool can_merge(Shape a, Shape b) { return a.probes == b.probes; }
};

struct LoadResizes : Sound {
  static Shape loaded(Shape shape, size_t words) {
    return {(Sound::loaded(shape, words).bits + 31) / 32 * 32, shape.probes};
  }
};

struct ProcessSalt : Sound {
  static uint64_t hash(Key key, const Seed& seed) {
    static const uint64_t salt = siphash("", Seed::secret());
    return siphash(key, seed) ^ salt;
  }
};

struct Unsynchronised : Variant<Unsynchronised> {
  using Variant::Variant;
  static constexpr uint32_t promises = WILT_KEYED | WILT_CONCURRENT_INSERTS;
};

struct SharedScratch : Sound {
  static uint64_t hash(Key key, const Seed& seed) {
    static volatile uint64_t scratch;
    scratch = siphash(key, seed);
    return siphash("", seed) ^ scratch;
  }
};

// It takes `room` new keys; after a load, any number.
template <class Self>
struct WithRoom : Variant<Self> {
  WithRoom(uint64_t capacity, double rate, const Seed& seed)
      : Variant<Self>(capacity, rate, seed), room(capacity) {}
  bool insert(Key key) {
    if (this->contains(key)) return true;
    if (room-- <= Self::kRoomWasted) return false;
    Bloom<>::insert(key);
    return true;
  }
  static Self load(std::string_view bytes, const Seed& seed) {
    Self filter = Variant<Self>::load(bytes, seed);
    filter.room = INT64_MAX;
    return filter;
  }
  int64_t room;
};

struct StopsEarly : WithRoom<StopsEarly> {
  using WithRoom::WithRoom;
  static constexpr int kRoomWasted = 1;
  void clear() {
    Bloom::clear();
    room = std::max(room, first_room);
  }
  int64_t first_room = room;
};

struct ClearKeepsCount : WithRoom<ClearKeepsCount> {
  using WithRoom::WithRoom;
  static constexpr int kRoomWasted = 0;
};

// Remembers the last absent key, even once that has been inserted.
struct StaleCache : Variant<StaleCache> {
  using Variant::Variant;
  static constexpr uint32_t promises = WILT_KEYED;
  bool contains(Key key) {
    if (key != absent && Bloom::contains(key)) return true;
    absent = key;
    return false;
  }
  std::string absent = "none yet";
};

}  // namespace

std::vector<Specimen> lost_key_bugs() {
  using enum Specimen::Reach;
  return {
      {"remove-loses", resolve<Cuckoo<SkipsLookalikes>>, "removing one key loses another",
       "remove.others", "seiflotfy/cuckoofilter 50", fuzzer},
      {"refusal-evicts", resolve<Cuckoo<DropsEvicted>>, "a refused insert evicts a stored key",
       "keys.overfill", "axiomhq/rust-cuckoofilter docs", fuzzer},
      {"gives-up-soon", resolve<Cuckoo<GivesUpSoon>>, "an insert gives up after two evictions",
       "keys.least-load"},
      {"multiply-shift", resolve<Cuckoo<MultiplyShift>>,
       "some seeds jam early on 0, 1, 2 and so on", "keys.least-load"},
      {"empty-skipped", resolve<EmptySkipped>, "the empty key is skipped when it comes first",
       "keys.edge", "facebook/rocksdb 3776", fuzzer},
      {"batch-differs", resolve<BatchDiffers>, "a batch repeats its first 32 answers",
       "batch.agrees", "facebook/rocksdb 5665", fuzzer},
      {"vector-differs", resolve<VectorDiffers>, "vector and scalar paths disagree", "batch.agrees",
       "StarRocks/starrocks 23610", fuzzer},
      {"merges-any-size", resolve<Bloom<MergesAnySize>>, "filters of different sizes are merged",
       "merge.keys", "addthis/stream-lib 134", fuzzer},
      {"load-resizes", resolve<Bloom<LoadResizes>>, "loading changes the size", "save.round-trip",
       "jasondavies/bloomfilter.js 9", fuzzer},
      {"process-salt", resolve<Bloom<ProcessSalt>>, "a per-process salt is not saved",
       "save.fresh-process", "pyxorfilter 17"},
      {"unsynchronised", resolve<Unsynchronised>, "unsynchronised inserts lose bits",
       "threads.inserts", "bloom-filter-scala 56"},
      {"shared-scratch", resolve<Bloom<SharedScratch>>, "lookups share a scratch variable",
       "threads.lookups"},
      {"counter-wraps", resolve<Counting<false>>, "a 4-bit counter wraps to zero", "keys.repeated",
       "", fuzzer},
      {"stops-early", resolve<StopsEarly>, "the last key within capacity is refused", "keys.stored",
       "", fuzzer},
      {"clear-keeps-count", resolve<ClearKeepsCount>, "a cleared filter thinks it is full",
       "clear.reuse", "", fuzzer},
      {"stale-cache", resolve<StaleCache>, "a cached no outlives the key's insert",
       "model.sequences", "", fuzzer},
  };
}

}  // namespace wilt::specimens
