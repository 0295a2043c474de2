// Creating and filling filters within what the contract lets them refuse.
#pragma once

#include <memory>
#include <optional>

#include "wilt/checking/check.h"
#include "wilt/checking/keys/key_stream.h"

namespace wilt {

bool accepts(Target& target, Setting setting);

// `wanted`, or else the nearest setting that the target accepts, trying the user's own last.
// Throws Skip if it accepts none.
Setting nearest_setting(Context& context, Setting wanted);

// A filter that is being filled within its capacity.
class Subject {
 public:
  // Throws Skip if the target refuses the setting.
  Subject(Target& target, Setting setting, const Seed& seed);

  // Insert distinct keys, and return how many leading ones were stored. A refusal throws
  // Violation, unless the filter promised only slots.
  size_t add(Keys keys);
  uint64_t add(KeyStream& keys, uint64_t count);

  // Inserts that may be refused, as past the capacity. Returns how many were stored before that.
  uint64_t offer(KeyStream& keys, uint64_t count);

  // Call before the first lookup. Throws Violation if the filter cannot be built.
  void seal();

  // The rate that the sealed filter must keep: its own, or else the one it was created for.
  double promise();

  uint64_t hits(Keys keys);
  uint64_t hits(KeyStream& keys, uint64_t count);

  // Throws Violation if one of the keys gets no.
  void require_held(Keys keys);
  void require_held(KeyStream keys, uint64_t count);

  // Goes on with another filter, such as one loaded from this one's bytes.
  void replace(std::unique_ptr<Instance> filter) { filter_ = std::move(filter); }

  Instance& filter() { return *filter_; }
  Setting setting() const { return setting_; }
  uint64_t stored() const { return stored_; }

 private:
  std::unique_ptr<Instance> filter_;
  Setting setting_;
  bool may_refuse_;
  uint64_t stored_ = 0;
};

}  // namespace wilt
