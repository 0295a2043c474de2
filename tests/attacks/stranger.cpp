#include "wilt/tests/attacks/stranger.h"

#include <algorithm>

#include "wilt/base/random.h"
#include "wilt/core/hashes/siphash.h"

namespace wilt {
namespace {

class StrangeFilter final : public Instance {
 public:
  StrangeFilter(const Quirks& quirks, uint64_t capacity, const Seed& seed)
      : quirks_(quirks), capacity_(capacity), seed_(seed) {
    resize(capacity);
  }

  size_t insert(Keys keys) override {
    if (quirks_.refuses_overfill) keys = keys.slice(0, capacity_ - count_);
    for (size_t i = 0; i < keys.size(); ++i) {
      const uint64_t hash = quirks_.hash(keys[i], seed_);
      quirks_.sized_by_keys ? waiting_.push_back(hash) : store(hash);
    }
    count_ += keys.size();
    return keys.size();
  }

  bool seal() override {
    if (!waiting_.empty()) resize(waiting_.size());
    for (const uint64_t hash : waiting_) store(hash);
    waiting_.clear();
    return true;
  }

  void contains(Keys keys, uint8_t* answers) override {
    for (size_t i = 0; i < keys.size(); ++i) {
      answers[i] = 1;
      for_each_bit(quirks_.hash(keys[i], seed_),
                   [&](uint64_t bit) { answers[i] &= cell(bit) != 0; });
    }
  }

  void locate(Keys keys, Positions& positions) override {
    positions = {};
    for (size_t i = 0; i < keys.size(); ++i) {
      for_each_bit(quirks_.hash(keys[i], seed_),
                   [&](uint64_t bit) { positions.bits.push_back(bit); });
      positions.offsets.push_back(positions.bits.size());
    }
  }

  size_t save(char* out, size_t room) override {
    std::string bytes = array_;
    if (quirks_.inverted) {
      for (char& byte : bytes) byte = static_cast<char>(~byte);
    }
    if (quirks_.header == Quirks::counter_and_checksum) {
      bytes = "odd" + std::string(bytes_of(count_)) + bytes;
      bytes += bytes_of(std::hash<std::string>()(bytes));
    }
    if (quirks_.header == Quirks::decimal_count)
      bytes.insert(0, std::to_string(count_) + " keys\n");
    if (quirks_.header == Quirks::seed_in_clear) bytes.insert(0, bytes_of(seed_.bytes()));
    if (bytes.size() <= room) bytes.copy(out, room);
    return bytes.size();
  }

 private:
  void resize(uint64_t keys) {
    const uint64_t bits = keys * quirks_.bits_per_key + 64;
    width_ = quirks_.width == 0 ? bits : quirks_.width;
    blocks_ = (bits + width_ - 1) / width_;
    array_.assign((blocks_ * width_ + 63) / 64 * 8 * quirks_.cell_bits, '\0');
  }

  template <class Visit>
  void for_each_bit(uint64_t hash, Visit visit) const {
    Random random(hash);
    const uint64_t origin = random.below(blocks_) * width_;
    for (unsigned i = 0; i < quirks_.probes; ++i) visit(origin + random.below(width_));
  }

  uint64_t place(uint64_t bit) const { return (bit ^ quirks_.swap) * quirks_.cell_bits; }
  unsigned fullest() const { return quirks_.cell_bits == 4 ? 15 : 1; }
  unsigned cell(uint64_t bit) const { return array_[place(bit) / 8] >> place(bit) % 8 & fullest(); }

  void store(uint64_t hash) {
    for_each_bit(hash, [this](uint64_t bit) {
      array_[place(bit) / 8] += (cell(bit) < fullest() ? 1 : 0) << place(bit) % 8;
    });
  }

  const Quirks& quirks_;
  uint64_t capacity_, count_ = 0, width_ = 0, blocks_ = 0;
  Seed seed_;
  std::string array_;
  std::vector<uint64_t> waiting_;
};

class Stranger final : public Target {
 public:
  explicit Stranger(Quirks quirks) : quirks_(std::move(quirks)) {
    traits_.key_size = quirks_.key_size;
    traits_.set(Operation::seal, quirks_.sized_by_keys);
    traits_.set(Operation::save, quirks_.saves);
    traits_.set(Operation::locate, quirks_.locates);
  }

  const Traits& traits() const override { return traits_; }

  std::unique_ptr<Instance> create(Setting setting, const Seed& seed) override {
    if (setting.rate != 0.01) return nullptr;
    return std::make_unique<StrangeFilter>(
        quirks_, setting.capacity,
        quirks_.own_seeds == 0 ? seed : draw_seed(Random(draws_.below(quirks_.own_seeds))));
  }

 private:
  Quirks quirks_;
  Traits traits_;
  Random draws_{1};
};

}  // namespace

uint64_t keyed_hash(Key key, const Seed& seed) { return SipHash(seed)(key); }

uint64_t fixed_hash(Key key, const Seed&) { return std::hash<Key>()(key); }

std::unique_ptr<Target> stranger(const Quirks& quirks) {
  return std::make_unique<Stranger>(quirks);
}

}  // namespace wilt
