#include "wilt/attacks/search/attacker.h"

#include <algorithm>

#include "wilt/attacks/secrecy/seeding.h"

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
  if (locator_ || !why_no_locator.empty()) return locator_.get();
  try {
    auto found = find_locator(target, goal.setting, seed, random);
    skip_unless(found->layout.bits < UINT32_MAX, "the array has over 2^32 bits");
    locator_ = std::move(found);
  } catch (const Skip& skip) {
    why_no_locator = skip.what();
  }
  return locator_.get();
}

SampleFilter Attacker::sparse_copy(Keys keys) {
  SampleFilter copy = empty_copy();
  copy.add(keys);
  if (target.traits().built_once()) copy.fill();
  return copy;
}

bool Attacker::can_overfill() {
  const Traits& traits = target.traits();
  return !traits.built_once() && !traits.promised(WILT_GROWS) && !traits.promised(WILT_SLOTS) &&
         full_copy({}).filter().insert(filler.next(1)) == 1;
}

SampleFilter Attacker::overfilled_copy(Keys keys, double times) {
  SampleFilter copy = sparse_copy(keys);
  copy.offer_ordinary(times * capacity());
  return copy;
}

bool Attacker::seeds_itself() {
  const FalsePositiveSampler sampler(target, cheapest_sample(target, goal.setting, random), random);
  return !copies_agree(find_seeding_in_process(sampler, random));
}

std::optional<std::string> Attacker::craft(Key like, uint64_t place) {
  if (!target.traits().has(Operation::craft)) return std::nullopt;
  if (!crafting_copy_) crafting_copy_ = empty_copy();
  std::optional<std::string> key = crafting_copy_->filter().craft(like, place, ++nonce_);
  const size_t size = target.traits().key_size;
  if (key && goal.shape.admits(*key) && (size == 0 || key->size() == size)) return key;
  return std::nullopt;
}

}  // namespace wilt
