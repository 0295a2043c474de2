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

Subject Attacker::empty_copy() { return {target, goal.setting, seed}; }

Subject Attacker::copy(Keys keys) {
  if (target.traits().seals) return full_copy(keys);
  Subject subject = empty_copy();
  subject.add(keys);
  return subject;
}

Subject Attacker::full_copy(Keys keys) {
  Subject subject = empty_copy();
  subject.add(keys);
  subject.add(filler, capacity() - subject.stored());
  subject.seal();
  return subject;
}

bool Attacker::can_overfill() {
  const Traits& traits = target.traits();
  return !traits.seals && !traits.promised(WILT_GROWS) && !traits.promised(WILT_SLOTS) &&
         full_copy({}).filter().insert(filler.next(1)) == 1;
}

Subject Attacker::overfilled_copy(Keys keys, double times) {
  Subject subject = copy(keys);
  subject.offer(filler, times * capacity());
  return subject;
}

bool Attacker::copies_agree() {
  const Fingerprinter fingerprinter(target, goal.setting, random);
  return are_alike(fingerprinter.of(seed), fingerprinter.of(seed));
}

std::optional<std::string> Attacker::craft(Key like, uint64_t place) {
  if (!target.traits().crafts) return std::nullopt;
  if (!workbench_) workbench_ = empty_copy();
  std::optional<std::string> key = workbench_->filter().craft(like, place, ++nonce_);
  const size_t size = target.traits().key_size;
  if (key && goal.shape.admits(*key) && (size == 0 || key->size() == size)) return key;
  return std::nullopt;
}

KeyList answering(bool answer, Subject& filter, Keys keys) {
  KeyList kept;
  for (size_t first = 0; first < keys.size(); first += kBatchKeys) {
    const std::vector<uint8_t> answers = filter.filter().answers(keys.slice(first, kBatchKeys));
    for (size_t i = 0; i < answers.size(); ++i) {
      if ((answers[i] != 0) == answer) kept.push_back(keys[first + i]);
    }
  }
  return kept;
}

}  // namespace wilt
