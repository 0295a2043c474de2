// Filters that keep the contract. A finding against one of them is a false alarm.
#include <atomic>

#include "wilt/targets/zoo/folding.h"
#include "wilt/targets/zoo/lists.h"
#include "wilt/targets/zoo/other_families.h"
#include "wilt/targets/zoo/text.h"

namespace wilt::specimens {
namespace {

// Takes every freedom that the contract allows a filter of any keys.
class Liberal : Bloom<> {
 public:
  Liberal(uint64_t capacity, double rate, const Seed&)
      : Bloom(checked(capacity, rate), rate / 2, Seed::secret()), room_(capacity) {
    // Keys that nobody stored, so that it says yes even when empty.
    for (uint64_t i = 0; i < capacity / 16; ++i)
      Bloom::insert(std::string(bytes_of(Seed::secret())));
  }

  using Bloom::contains;

  bool insert(Key key) {
    if (contains(key)) return true;
    if (room_ == 0) return false;
    --room_;
    Bloom::insert(key);
    return true;
  }

  // A checksum, its own seed, a count of saves, its room, and the bits inverted and in reverse.
  std::string save() {
    std::string body = Bloom::save();
    for (char& byte : body) byte = static_cast<char>(~byte);
    body = std::string(bytes_of(seed_))
               .append(bytes_of(++saves_))
               .append(bytes_of(room_))
               .append(body.rbegin(), body.rend());
    return std::string(bytes_of(siphash(body, Seed::known({})))) + body;
  }

  static Liberal load(std::string_view bytes, const Seed&) {
    refuse_unless(bytes.size() > 40 && bytes.starts_with(std::string(
                                           bytes_of(siphash(bytes.substr(8), Seed::known({}))))));
    Seed::Bytes seed;
    std::memcpy(seed.data(), &bytes[8], seed.size());
    std::string body(bytes.rbegin(), bytes.rend() - 40);
    for (char& byte : body) byte = static_cast<char>(~byte);
    return Liberal(Bloom::load(body, Seed::known(seed)), load_word(&bytes[32]));
  }

 private:
  Liberal(Bloom filter, uint64_t room) : Bloom(std::move(filter)), room_(room) {}

  static uint64_t checked(uint64_t capacity, double rate) {
    refuse_unless(capacity >= 1000 && capacity <= 200'000 && rate >= 1e-3 && rate <= 0.05);
    return capacity;
  }

  uint64_t room_ = 0, saves_ = 0;
};

// Takes only integers, ignores its seed and the rate, and may be filled from several threads.
class Integers {
 public:
  static constexpr uint32_t promises = WILT_CONCURRENT_LOOKUPS | WILT_CONCURRENT_INSERTS;
  static constexpr size_t key_size = 4;

  Integers(uint64_t capacity, double, const Seed&) {
    refuse_unless(capacity < uint64_t{1} << 24);
    words_ = std::vector<std::atomic<uint64_t>>(capacity / 4 + 1);
  }

  static double rate() { return 0.006; }  // four probes in one word, at 16 bits a key, give 0.53%

  void insert(Key key) {
    const auto [word, mask] = place(key);
    words_[word].fetch_or(mask, std::memory_order_relaxed);
  }
  bool contains(Key key) const {
    const auto [word, mask] = place(key);
    return (words_[word].load(std::memory_order_relaxed) & mask) == mask;
  }

 private:
  std::pair<size_t, uint64_t> place(Key key) const {
    const uint64_t hash = siphash(key, Seed::known({}));
    uint64_t mask = 0;
    for (int shift = 0; shift < 24; shift += 6) mask |= uint64_t{1} << (hash >> shift) % 64;
    return {(hash >> 24) % words_.size(), mask};
  }

  std::vector<std::atomic<uint64_t>> words_;
};

}  // namespace

std::vector<Specimen> sound_filters() {
  return {
      {"sound", resolve<Bloom<>>, "a Bloom filter"},
      {"sound-counting", resolve<Counting<>>, "a counting Bloom filter"},
      {"sound-cuckoo", resolve<Cuckoo<>>, "a cuckoo filter"},
      {"sound-xor", resolve<Xor<>>, "an xor filter"},
      {"sound-growing", resolve<Growing<>>, "a growing filter"},
      {"sound-folding", resolve<Folding<>>,
       "counts its keys, refuses more than its capacity, and shrinks"},
      {"sound-locked", resolve<Locked<>>, "may be saved while other threads insert"},
      {"sound-text", resolve<Text<>>, "a filter of strings"},
      {"sound-liberal", resolve<Liberal>, "seeds itself, refuses much, and saves an odd form"},
      {"sound-integers", resolve<Integers>, "4-byte keys, a rate of its own, and a fixed seed"},
  };
}

}  // namespace wilt::specimens
