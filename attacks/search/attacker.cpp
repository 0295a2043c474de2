#include "wilt/attacks/search/attacker.h"

#include <algorithm>

#include "wilt/attacks/secrecy/seeding.h"
#include "wilt/base/text.h"
#include "wilt/checking/keys/unicode.h"

namespace wilt {

Attacker::Attacker(Target& target, const Goal& goal, const Seed& seed, Random& random)
    : target(target),
      goal(goal),
      seed(seed),
      random(random),
      candidates(goal.shape, target.traits(), random),
      filler(target.traits(), random),
      copies{goal.setting},
      nonce_(random.next()) {}

Locator* Attacker::locator() {
  if (copies.locator || !copies.why_no_locator.empty()) return copies.locator.get();
  try {
    auto found = find_locator(target, copies.setting, seed, random);
    skip_unless(found->layout.bits < UINT32_MAX, "the array has over 2^32 bits");
    copies.locator = std::move(found);
  } catch (const Skip& skip) {
    copies.why_no_locator = skip.what();
  }
  return copies.locator.get();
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

void Attacker::count_tried(uint64_t count) {
  goal.show_progress(fmt::format("choosing keys, {} tried", grouped(tried_ += count)));
}

bool Attacker::seeds_itself() {
  const FalsePositiveSampler sampler(target, cheapest_sample(target, goal.setting, random), random);
  return !copies_agree(find_seeding_in_process(sampler, random));
}

std::optional<std::string> Attacker::craft(Key like, uint64_t place) {
  if (!target.traits().has(Operation::craft)) return std::nullopt;
  if (!crafting_copy_) crafting_copy_ = empty_copy();
  return craft(*crafting_copy_, like, place);
}

std::optional<std::string> Attacker::craft(SampleFilter& copy, Key like, uint64_t place) {
  std::optional<std::string> key = copy.filter().craft(like, place, ++nonce_);
  const size_t size = target.traits().key_size;
  if (key && target.traits().takes_text() && !is_utf8(*key)) return std::nullopt;
  if (key && goal.shape.admits(*key) && (size == 0 || key->size() == size)) return key;
  return std::nullopt;
}

}  // namespace wilt
