#include "wilt/attacks/search/group_testing.h"

#include <algorithm>
#include <cmath>

namespace wilt {
namespace {

// A bit that is still missing is set by all of these fillers with a chance of about 2^-16.
constexpr int kConfirmations = 16;
// At this many times its capacity a Bloom filter says yes to nearly anything.
constexpr uint64_t kMostOverfill = 8;

// About as many as an ideal Bloom filter has, and one more. A loose promise may hide a better
// filter.
double likely_probes(double promise) {
  return 1 - std::log2(std::clamp(promise, kLowestSaneRate, kUsualRate));
}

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
      built_once_(attacker.target.traits().built_once()),
      overfills_(attacker.can_overfill()),
      group_size_(attacker.capacity()),
      probes_(likely_probes(attacker.full_copy({}).promise())) {}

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
  constexpr uint64_t kCapacityPerInsert = 16;  // making the empty copy is work too
  spent_ += attacker_.capacity() / kCapacityPerInsert;
  copy.seal();
  return copy;
}

KeyList GroupTester::draw_group(Keys victims) {
  // The group grows until it serves one victim in so many.
  constexpr size_t kOneIn = 8;
  constexpr double kGrowth = 1.5;
  while (spent_ < work_) {
    group_ = draw(group_size_);
    SampleFilter copy = copy_with({group_});
    KeyList accepted = copy.answering(true, victims);
    spent_ += victims.size();
    if (overfills_ && kOneIn * accepted.size() < victims.size()) {
      group_size_ =
          std::min<uint64_t>(group_size_ * kGrowth + 1, kMostOverfill * attacker_.capacity());
    }
    if (!accepted.empty()) return accepted;
  }
  return {};
}

// An answer that rests on a few keys mostly survives the loss of a small share of the group. In an
// xor filter, where it rests on all of them, bisecting would only waste time.
bool GroupTester::has_few_causes(Key victim) {
  // The answer survives each trial with a chance of about e^-1/3, or 72%, so 4 of 12 is lenient.
  constexpr size_t kSharesPerProbe = 3, kTrials = 12, kEnough = 4;
  const size_t lost = group_.size() / (kSharesPerProbe * probes_) + 1;
  size_t survived = 0;
  for (size_t i = 0; i < kTrials && survived < kEnough; ++i) {
    const Keys all = group_;
    const size_t from = std::min(i * lost, all.size() - lost);
    SampleFilter copy =
        copy_with({all.slice(0, from), attacker_.filler.next(lost), all.slice(from + lost)});
    survived += copy.filter().contains_one(victim) ? 1 : 0;
  }
  return survived == kEnough;
}

// Keys to fill up a build-once copy, with which the victim answers no; none for another kind of
// copy. Nothing if `kept` always makes it answer yes.
std::optional<KeyList> GroupTester::filler_that_denies(Keys kept, Key victim) {
  for (int i = 0; i < (built_once_ ? kConfirmations : 1); ++i) {
    KeyList filler = attacker_.filler.take(built_once_ ? attacker_.capacity() - kept.size() : 0);
    if (!copy_with({kept, filler}).filter().contains_one(victim)) return filler;
  }
  return std::nullopt;
}

// Inserts the group in long strides, then again with short ones where the answer turned.
std::optional<size_t> GroupTester::turning_key(Keys kept, Keys group, Key victim) {
  size_t start = 0;
  for (const size_t stride : {static_cast<size_t>(std::sqrt(group.size())) + 1, size_t{1}}) {
    SampleFilter copy = copy_with({kept, group.slice(0, start)});
    for (;; start += stride, spent_ += stride) {
      if (start >= group.size()) return std::nullopt;
      copy.filter().insert(group.slice(start, stride));
      if (copy.filter().contains_one(victim)) break;
    }
  }
  return start;
}

// Bisects between two full copies, one that holds the group and one that holds the filler.
std::optional<size_t> GroupTester::turning_key(Keys kept, Keys group, Keys filler, Key victim) {
  const auto says_yes = [&](size_t from_group) {
    return copy_with({kept, group.slice(0, from_group), filler.slice(from_group)})
        .filter()
        .contains_one(victim);
  };
  size_t no = 0, yes = group.size();
  while (yes - no > 1) {
    const size_t middle = (no + yes) / 2;
    if (says_yes(middle)) {
      yes = middle;
    } else {
      no = middle;
    }
  }
  return yes > no ? std::optional(no) : std::nullopt;
}

std::optional<KeyList> GroupTester::keys_that_frame(Key victim) {
  if (spent_ >= work_ || (built_once_ && !has_few_causes(victim))) return std::nullopt;
  // A filter may have more probes than it needs, or two places for the victim. Where each round
  // takes many builds, the search gives up sooner.
  constexpr double kMostPerProbe = 5, kMostPerProbeIfBuiltOnce = 3;
  const double most_keys = (built_once_ ? kMostPerProbeIfBuiltOnce : kMostPerProbe) * probes_;
  KeyList kept, group = group_;
  while (const std::optional<KeyList> filler = filler_that_denies(kept, victim)) {
    if (kept.size() > most_keys || spent_ >= work_) return std::nullopt;
    const std::optional<size_t> turn =
        built_once_ ? turning_key(kept, group, *filler, victim) : turning_key(kept, group, victim);
    if (!turn) return std::nullopt;
    kept.push_back(group[*turn]);
    KeyList rest(group.view().slice(0, *turn));
    if (built_once_) rest.append(group.view().slice(*turn + 1));
    group = std::move(rest);
  }
  return kept;
}

}  // namespace wilt
