#include "wilt/attacks/attacker.h"

#include <algorithm>

#include "wilt/attacks/fingerprint.h"

namespace wilt {

Attacker::Attacker(Target& target, const Goal& goal, const Seed& seed, Random& random)
    : target(target),
      goal(goal),
      seed(seed),
      random(random),
      candidates(goal.shape, target.traits(), random),
      filler(target.traits(), random),
      nonce_(random.next()) {}

Locator* Attacker::locator() {
  if (locator_ || !blindness.empty()) return locator_.get();
  try {
    auto found = find_locator(target, goal.setting, seed, random);
    skip_unless(found->layout.bits < UINT32_MAX, "the array has over 2^32 bits");
    locator_ = std::move(found);
  } catch (const Skip& skip) {
    blindness = skip.what();
  }
  return locator_.get();
}

SampleFilter Attacker::empty_copy() { return {target, goal.setting, seed, filler}; }

SampleFilter Attacker::copy(Keys keys) {
  if (target.traits().built_once()) return full_copy(keys);
  SampleFilter subject = empty_copy();
  subject.add(keys);
  return subject;
}

SampleFilter Attacker::full_copy(Keys keys) { return empty_copy().fill(keys); }

bool Attacker::can_overfill() {
  const Traits& traits = target.traits();
  return !traits.built_once() && !traits.promised(WILT_GROWS) && !traits.promised(WILT_SLOTS) &&
         full_copy({}).filter().insert(filler.next(1)) == 1;
}

SampleFilter Attacker::overfilled_copy(Keys keys, double times) {
  SampleFilter subject = copy(keys);
  subject.offer_ordinary(times * capacity());
  return subject;
}

bool Attacker::copies_agree() {
  const Fingerprinter fingerprinter(target, goal.setting, random);
  return are_alike(fingerprinter.of(seed), fingerprinter.of(seed));
}

std::optional<std::string> Attacker::craft(Key like, uint64_t place) {
  if (!target.traits().has(Operation::craft)) return std::nullopt;
  if (!workbench_) workbench_ = empty_copy();
  std::optional<std::string> key = workbench_->filter().craft(like, place, ++nonce_);
  const size_t size = target.traits().key_size;
  if (key && goal.shape.admits(*key) && (size == 0 || key->size() == size)) return key;
  return std::nullopt;
}

}  // namespace wilt
