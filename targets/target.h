// The one interface that every check, attack and generic fuzzer is written against. plugin.h says
// what a filter must and may do.
#pragma once

#include <bitset>
#include <memory>

#include "wilt/base/random.h"
#include "wilt/targets/operations.h"
#include "wilt/targets/plugin.h"

namespace wilt {

inline constexpr size_t kLargestKeySize = 65'536;
inline constexpr size_t kMostProbes = 1024;  // a rate of 10^-300 needs fewer
inline constexpr size_t kLongestCraftedKey = 1024;

// What a target promises, and which optional operations it has.
struct Traits {
  uint32_t promises = 0;   // the WILT_ flags
  size_t key_size = 0;     // 0: any
  bool remote = false;     // lives in another process, and itself reports a hang of that process
  bool reentrant = false;  // separate instances may be used from separate threads
  bool c_names = false;    // its author wrote wilt_insert, and not a method called insert
  std::bitset<std::size(kOperations)> operations;

  bool has(Operation operation) const {
    return row_of(operation).required || operations[static_cast<size_t>(operation)];
  }
  void set(Operation operation, bool present = true) {
    operations[static_cast<size_t>(operation)] = present;
  }
  bool promised(uint32_t flag) const { return (promises & flag) != 0; }
  bool takes_text() const { return promised(WILT_TEXT); }
  bool built_once() const { return has(Operation::seal); }

  // As its author knows it: "wilt_remove", or "remove()".
  std::string function_name(Operation operation) const;
};

// A kind of filter. It outlives its instances. Both makers return null for a refusal.
class Target {
 public:
  virtual ~Target() = default;

  virtual const Traits& traits() const = 0;
  virtual std::unique_ptr<Instance> create(Setting setting, const Seed& seed) = 0;
  virtual std::unique_ptr<Instance> load(std::string_view /*bytes*/, const Seed&) {
    Instance::lacks(Operation::load);
  }

  // Before the first filter is made. Returns whether it was understood, and may change the traits.
  virtual bool configure(const std::string& /*name*/, const std::string& /*value*/) {
    Instance::lacks(Operation::configure);
  }
};

// A view of `target` whose every call goes through the interceptor.
std::unique_ptr<Target> intercept(Target& target, Interceptor interceptor);

Seed draw_seed(Random& random);
inline Seed draw_seed(Random&& random) { return draw_seed(random); }

// "1,000 keys at 1%".
std::string describe(Setting setting);

// "user:7" in quotes, or hex:00ff; a long key is cut and its length given.
std::string show_key(Key key);

}  // namespace wilt
