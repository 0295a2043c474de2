// The one interface that every check, attack and generic fuzzer is written against. It mirrors the
// plugin contract (plugin.h), which says what a filter must and may do, but puts batches first.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "wilt/core/keys.h"
#include "wilt/core/seed.h"
#include "wilt/targets/plugin.h"

namespace wilt {

struct Setting {
  uint64_t capacity = 0;
  double rate = 0;

  bool operator==(const Setting&) const = default;
};

// What a target promises, and which optional calls it has. Callers must not make the others.
struct Traits {
  uint32_t promises = 0;                              // the WILT_ flags
  size_t key_size = 0;                                // 0: any
  bool batch_inserts = false, batch_lookups = false;  // as code apart from the single calls
  bool loops_inserts = false, loops_lookups = false;  // a batch is a loop of single calls
  bool seals = false, removes = false, clears = false, saves = false, loads = false;
  bool merges = false, locates = false, crafts = false;
  bool remote = false;     // lives in another process, and itself reports a stall of that process
  bool reentrant = false;  // separate instances may be used from separate threads

  bool promised(uint32_t flag) const { return (promises & flag) != 0; }
};

// The bit positions of each key in a batch.
struct Positions {
  std::vector<uint64_t> bits;
  std::vector<size_t> offsets{0};

  size_t size() const { return offsets.size() - 1; }
  std::span<const uint64_t> operator[](size_t key) const {
    return {bits.data() + offsets[key], offsets[key + 1] - offsets[key]};
  }
};

// One filter.
class Instance {
 public:
  virtual ~Instance() = default;

  // Returns how many leading keys were stored.
  virtual size_t insert(Keys keys) = 0;
  // Writes one byte for each key; nonzero means maybe.
  virtual void contains(Keys keys, uint8_t* answers) = 0;
  virtual bool insert_one(Key key);
  virtual bool contains_one(Key key);

  // These two may be called on any target.
  virtual bool seal() { return true; }
  virtual std::optional<double> own_rate() { return std::nullopt; }

  virtual bool remove(Key key);
  virtual void clear();
  // Returns the size, and writes only if it fits.
  virtual size_t save(char* out, size_t room);
  // `from` was made by the same target.
  virtual bool merge(Instance& from);
  // Replaces the contents of `positions`.
  virtual void locate(Keys keys, Positions& positions);
  // See wilt_craft.
  virtual std::optional<std::string> craft(Key like, uint64_t place, uint64_t nonce);

  std::string saved();
  std::vector<uint8_t> answers(Keys keys);
};

// A kind of filter. It outlives its instances. Both makers return null for a refusal.
class Target {
 public:
  virtual ~Target() = default;

  virtual const Traits& traits() const = 0;
  virtual std::unique_ptr<Instance> create(Setting setting, const Seed& seed) = 0;
  virtual std::unique_ptr<Instance> load(std::string_view bytes, const Seed& seed);
};

}  // namespace wilt
