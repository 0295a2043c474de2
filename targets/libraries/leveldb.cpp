// LevelDB's Bloom filter, through its public FilterPolicy.
#include <climits>
#include <memory>
#include <stdexcept>
#include <utility>

#include <leveldb/filter_policy.h>
#include <leveldb/slice.h>

#include "wilt/targets/adapter.h"
#include "wilt/targets/libraries/bits_option.h"
#include "wilt/targets/libraries/leveldb_model.h"
#include "wilt/targets/libraries/sorted_keys.h"

namespace wilt {
namespace {

BitsOption<int> bits_option;

class LevelDb {
 public:
  static constexpr uint32_t promises = WILT_CONCURRENT_LOOKUPS;

  static bool configure(std::string_view name, std::string_view value) {
    return name == "bits" && bits_option.parse(value);
  }

  // The library counts keys in an int.
  LevelDb(uint64_t capacity, double rate, const Seed&) : model_(capacity, bits_option.bits()) {
    if (!bits_option.allows(rate) || capacity > INT_MAX)
      throw std::invalid_argument("not a documented setting");
  }

  static LevelDb load(std::string_view bytes, const Seed& seed) {
    const size_t bit_bytes = bytes.empty() ? 0 : bytes.size() - 1;  // the last holds the probes
    LevelDb loaded(bit_bytes * 8 / bits_option.bits(), 0.01, seed);
    loaded.filter_ = bytes;
    loaded.sealed_ = true;
    return loaded;
  }

  bool insert(Key key) {
    if (!sealed_) keys_.push_back(key);
    return !sealed_;
  }

  bool seal() {
    if (std::exchange(sealed_, true)) return true;
    const KeyList keys = std::exchange(keys_, {});
    std::vector<leveldb::Slice> sorted;
    for_each_sorted(keys, [&](Key key) { sorted.emplace_back(key.data(), key.size()); });
    policy_->CreateFilter(sorted.data(), static_cast<int>(sorted.size()), &filter_);
    return true;
  }

  double rate() { return bits_option.promise(); }
  bool contains(Key key) { return policy_->KeyMayMatch({key.data(), key.size()}, filter_); }
  const std::string& save() { return filter_; }
  void locate(Key key, std::vector<uint64_t>& bits) { model_.locate(key, bits); }
  std::string craft(Key like, uint64_t place, uint64_t nonce) {
    return model_.craft(like, place, nonce);
  }

 private:
  std::unique_ptr<const leveldb::FilterPolicy> policy_{
      leveldb::NewBloomFilterPolicy(bits_option.bits())};
  LevelModel model_;
  KeyList keys_;
  bool sealed_ = false;
  std::string filter_;
};

}  // namespace
}  // namespace wilt

extern "C" void* wilt_resolve(const char* name) {
  if (std::string_view(name) == "wilt_rate" && !wilt::bits_option.is_given()) return nullptr;
  return wilt::resolve<wilt::LevelDb>(name);
}
