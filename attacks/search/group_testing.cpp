#include "wilt/attacks/search/group_testing.h"

#include <algorithm>
#include <cmath>

namespace wilt {
namespace {

// A bit that is still missing is set by all of these fillings with a chance of about 2^-16.
constexpr int kConfirmations = 16;
// At this many times its capacity a Bloom filter says yes to nearly anything.
constexpr uint64_t kMostOverfill = 8;

}  // namespace

KeyList without(const KeySet& set, Keys keys) {
  KeyList kept;
  for (size_t i = 0; i < keys.size(); ++i) {
    if (!set.contains(keys[i])) kept.push_back(keys[i]);
  }
  return kept;
}

GroupTester::GroupTester(Attacker& attacker, const KeySet& victims, uint64_t work)
    : attacker_(attacker),
      victims_(victims),
      work_(work),
      seals_(attacker.target.traits().built_once()),
      overfills_(attacker.can_overfill()),
      crowd_size_(attacker.capacity()),
      probes_(1 - std::log2(std::clamp(attacker.full_copy({}).promise(), 1e-9, 0.01))) {}

KeyList GroupTester::draw(uint64_t count) {
  KeyList keys = without(victims_, attacker_.candidates.take(count));
  if (keys.size() < count) keys.append(draw(count - keys.size()));
  return keys;
}

// A refusal is no fault here: the copy may be past its capacity.
SampleFilter GroupTester::copy_with(std::initializer_list<Keys> parts) {
  SampleFilter copy = attacker_.empty_copy();
  for (const Keys& part : parts) {
    if (!part.empty()) copy.filter().insert(part);
    spent_ += part.size();
  }
  spent_ += attacker_.capacity() / 16;
  copy.seal();
  return copy;
}

KeyList GroupTester::find_crowd(Keys victims) {
  while (spent_ < work_) {
    crowd_ = draw(crowd_size_);
    SampleFilter copy = copy_with({crowd_});
    KeyList caught = copy.answering(true, victims);
    spent_ += victims.size();
    if (overfills_ && 8 * caught.size() < victims.size()) {
      crowd_size_ = std::min(crowd_size_ * 3 / 2 + 1, kMostOverfill * attacker_.capacity());
    }
    if (!caught.empty()) return caught;
  }
  return {};
}

// An answer that rests on a few keys mostly survives the loss of a small share of the crowd. In an
// xor filter, where it rests on all of them, bisecting would only waste time.
bool GroupTester::has_few_causes(Key victim) {
  const size_t lost = crowd_.size() / (3 * probes_) + 1;
  int survived = 0;
  for (size_t i = 0; i < 12 && survived < 4; ++i) {
    const Keys all = crowd_;
    const size_t from = std::min(i * lost, all.size() - lost);
    SampleFilter copy =
        copy_with({all.slice(0, from), attacker_.filler.next(lost), all.slice(from + lost)});
    survived += copy.filter().contains_one(victim) ? 1 : 0;
  }
  return survived == 4;
}

// Keys to fill up a build-once copy, with which the victim answers no.
std::optional<KeyList> GroupTester::innocent_filling(Keys kept, Key victim) {
  for (int i = 0; i < (seals_ ? kConfirmations : 1); ++i) {
    KeyList filling = attacker_.filler.take(seals_ ? attacker_.capacity() - kept.size() : 0);
    if (!copy_with({kept, filling}).filter().contains_one(victim)) return filling;
  }
  return std::nullopt;
}

// Inserts the crowd in long strides, then again with short ones where the answer turned.
std::optional<size_t> GroupTester::turning_point(Keys kept, Keys crowd, Key victim) {
  size_t start = 0;
  for (const size_t stride : {static_cast<size_t>(std::sqrt(crowd.size())) + 1, size_t{1}}) {
    SampleFilter copy = copy_with({kept, crowd.slice(0, start)});
    for (;; start += stride, spent_ += stride) {
      if (start >= crowd.size()) return std::nullopt;
      copy.filter().insert(crowd.slice(start, stride));
      if (copy.filter().contains_one(victim)) break;
    }
  }
  return start;
}

// Bisects between two full copies, one of the crowd and one of the innocent.
std::optional<size_t> GroupTester::turning_point(Keys kept, Keys crowd, Keys innocent, Key victim) {
  const auto says_yes = [&](size_t from_crowd) {
    return copy_with({kept, crowd.slice(0, from_crowd), innocent.slice(from_crowd)})
        .filter()
        .contains_one(victim);
  };
  size_t no = 0, yes = crowd.size();
  while (yes - no > 1) (says_yes((no + yes) / 2) ? yes : no) = (no + yes) / 2;
  return yes > no ? std::optional(no) : std::nullopt;
}

std::optional<KeyList> GroupTester::accomplices(Key victim) {
  if (spent_ >= work_ || (seals_ && !has_few_causes(victim))) return std::nullopt;
  KeyList kept, crowd = crowd_;
  while (const std::optional<KeyList> innocent = innocent_filling(kept, victim)) {
    // A filter may have more probes than it needs, or two places for the victim.
    if (kept.size() > (seals_ ? 3 : 5) * probes_ || spent_ >= work_) return std::nullopt;
    const std::optional<size_t> turn =
        seals_ ? turning_point(kept, crowd, *innocent, victim) : turning_point(kept, crowd, victim);
    if (!turn) return std::nullopt;
    kept.push_back(crowd[*turn]);
    KeyList rest(crowd.view().slice(0, *turn));
    if (seals_) rest.append(crowd.view().slice(*turn + 1));
    crowd = std::move(rest);
  }
  return kept;
}

}  // namespace wilt
