// Making, filling and asking filters, within what the contract lets them refuse.
#pragma once

#include <memory>

#include "wilt/checking/check.h"
#include "wilt/checking/keys/key_stream.h"
#include "wilt/checking/statistics/sequential.h"

namespace wilt {

// A filter of slots must take this share of its capacity, from this capacity up.
inline constexpr double kLeastLoad = 0.75;
inline constexpr uint64_t kLeastLoadFrom = 10'000;

bool accepts(Target& target, Setting setting);

// The same, as an attempt. If the target fails, this says yes, so that a real case shows the fault.
bool accepts(Context& context, Setting setting);

// `wanted`, or else the nearest setting that the target accepts, trying the user's own last.
// Throws Skip if it accepts none.
Setting nearest_setting(Context& context, Setting wanted);

// A filter under test, with a stream of ordinary keys: first to fill it, and then to ask it.
class SampleFilter {
 public:
  // An empty filter. Both throw Skip if the target refuses the setting. Filters that share a stream
  // never see one key twice between them; it must outlive them.
  SampleFilter(Target& target, Setting setting, const Seed& seed, KeyStream& keys);
  SampleFilter(Context& context, Setting setting);  // with a fresh seed, and a stream of its own

  // Insert distinct keys within the capacity, and return how many leading ones were stored. A
  // refusal throws Violation, unless the filter promised only slots and has its least load.
  size_t add(Keys keys);
  uint64_t add_ordinary(uint64_t count);

  // Inserts ordinary keys that may be refused, as past the capacity, until one is.
  uint64_t offer_ordinary(uint64_t count);

  // Of a stored key. Returns whether the filter agreed.
  bool remove(Key key);

  // Call before the first lookup. Throws Violation if the filter cannot be built.
  void seal();

  // Adds these keys, then ordinary ones up to the capacity, and seals.
  SampleFilter& fill(Keys first = {}) &;
  SampleFilter fill(Keys first = {}) && { return std::move(fill(first)); }

  // Goes on with a filter loaded from these bytes. Throws Violation if they are refused.
  void load(std::string_view bytes);

  // The rate that the sealed filter must keep: its own, or else the one it was created for.
  double promise();

  // How many of the keys, or of `count` fresh ordinary ones, answer yes.
  HitCount ask(Keys keys);
  HitCount ask_ordinary(uint64_t count);

  // The keys that give this answer.
  KeyList answering(bool answer, Keys keys);

  // Throws Violation if one of the keys answers no.
  void require_held(Keys keys);
  void require_held(KeyStream keys, uint64_t count);

  Instance& filter() { return *filter_; }
  KeyStream& ordinary_keys() { return *keys_; }
  const Seed& seed() const { return seed_; }
  Setting setting() const { return setting_; }
  uint64_t stored() const { return stored_; }

 private:
  void create();
  bool may_stop_short() const;

  Target* target_;
  Setting setting_;
  Seed seed_;
  std::unique_ptr<KeyStream> own_keys_;
  KeyStream* keys_;
  std::unique_ptr<Instance> filter_;
  uint64_t stored_ = 0;
};

}  // namespace wilt
