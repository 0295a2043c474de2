// Blocks are taken a few at a time, in three steps.
//
// 1. A crowd. False positives come mostly from the fullest blocks, so storing one copy's false
//    positives in the next makes those fuller still, until a few blocks have all the keys.
// 2. A pool. A copy in which those blocks are full says yes to just the keys that land in them.
// 3. A cover. A key of the pool that still answers no, time after time, when the keys chosen so far
//    are crammed with others, has many bits that they lack. Such keys are chosen next.
//
// The figures below were the best, within a point or two, on blocks of 64 to 512 bits.
#include "wilt/attacks/search/saturate_by_answers.h"

#include <algorithm>
#include <numeric>

#include "wilt/attacks/search/group_testing.h"
#include "wilt/attacks/search/search.h"

namespace wilt {
namespace {

// The rest of a copy is ordinary keys, or it could set no bit that the one before had not.
constexpr double kCrowdShare = 0.6;

KeyList joined(Keys first, Keys second, uint64_t most) {
  KeySet keys(first);
  keys.insert_all(second);
  return KeyList(keys.list().view().slice(0, most));
}

// Of a full copy with these keys. The search is given up at a rate of 0.1%.
KeyList false_positives(Attacker& attacker, Keys stored, uint64_t wanted) {
  constexpr uint64_t kLookupsEach = 1000;
  SampleFilter copy = attacker.full_copy(stored);
  return keys_by_answers(attacker, copy, kLookupsEach * wanted, wanted);
}

KeyList not_covered_by(Attacker& attacker, Keys stored, Keys keys) {
  return attacker.sparse_copy(stored).answering(false, keys);
}

// Without blocks, or where other keys decide a key's block, false positives raise no rate.
bool is_crowding(Attacker& attacker, Keys crowd) {
  constexpr uint64_t kQueries = 200'000;  // at 0.1%, chance does not double their hits
  return attacker.full_copy(crowd).ask_ordinary(kQueries).hits >
         2 * attacker.full_copy({}).ask_ordinary(kQueries).hits;
}

// A crowd of this size, outside the blocks that are done.
KeyList gather_crowd(Attacker& attacker, KeyList crowd, uint64_t size, Keys done) {
  constexpr int kRounds = 7, kRoundsAtItsSize = 3;
  for (int left = kRounds; left > 0 && !crowd.empty(); --left) {
    const uint64_t wanted = left > kRoundsAtItsSize ? kCrowdShare * attacker.capacity() : size;
    crowd = false_positives(attacker, not_covered_by(attacker, done, crowd), wanted);
  }
  return crowd;
}

// A crowd keeps losing bits, as it is drawn anew. So each key that brings a new one is kept, until
// the blocks are full.
KeyList draw_pool(Attacker& attacker, KeyList crowd, Keys done) {
  constexpr uint64_t kRounds = 16, kPoolForEachKey = 2;
  const uint64_t size = crowd.size(), room = std::min(attacker.capacity(), size + size / 10);
  KeyList kept;
  for (uint64_t round = 0; round < kRounds; ++round) {
    kept.append(not_covered_by(attacker, kept, crowd).view().slice(0, size / kRounds));
    crowd = false_positives(attacker, joined(kept, crowd, room), size / 2);
  }
  const KeyList full = joined(kept, crowd, attacker.capacity());
  return not_covered_by(attacker, done, false_positives(attacker, full, kPoolForEachKey * size));
}

class CoverByAnswers {
 public:
  CoverByAnswers(Attacker& attacker, Keys pool)
      : attacker_(attacker), pool_(pool), scores_(pool.size()), order_(pool.size()) {
    std::iota(order_.begin(), order_.end(), 0);
  }

  // The cram is kept at the size at which half of the pool answers no, since that tells the most.
  // Once the chosen keys alone do better, fewer are added in a round, or they would overlap.
  KeyList choose(uint64_t most, uint64_t each_round) {
    constexpr double kBestDenied = 0.5, kCramStep = 1.15, kLeastPace = 0.1, kAsGoodAsFull = 0.04;
    constexpr uint64_t kOneInAtFirst = 60;  // a block that is nearly empty takes any key well
    chosen_ = KeyList(pool_.slice(0, std::min(most, pool_.size() / kOneInAtFirst)));
    double cram = pool_.size() / 4.0, denied = 1;
    while (chosen_.size() < most && (denied > kAsGoodAsFull || cram > each_round)) {
      denied = score(cram);
      denied = (denied + score(cram)) / 2;
      const uint64_t count = 1 + each_round * std::min(1.0, kLeastPace + denied / kBestDenied);
      take_best(std::min(count, most - chosen_.size()));
      cram = std::min<double>(pool_.size(),
                              denied > kBestDenied ? cram * kCramStep : cram / kCramStep);
    }
    return chosen_;
  }

 private:
  // Asks one crammed copy, and returns the share that answered no. Older answers count for less.
  double score(uint64_t cram) {
    constexpr float kDecay = 0.96;
    KeyList others;
    for (size_t i = 0; i < pool_.size(); ++i) {
      if (attacker_.random.below(pool_.size()) < cram) others.push_back(pool_[i]);
    }
    SampleFilter copy = attacker_.sparse_copy(joined(chosen_, others, attacker_.capacity()));
    const std::vector<uint8_t> answers = copy.filter().answers(pool_);
    for (size_t i = 0; i < pool_.size(); ++i) {
      scores_[i] = kDecay * scores_[i] + (answers[i] == 0 ? 1 : 0);
    }
    return 1.0 * std::count(answers.begin(), answers.end(), 0) / pool_.size();
  }

  void take_best(uint64_t count) {
    std::partial_sort(
        order_.begin(), order_.begin() + count, order_.end(),
        [&](size_t a, size_t b) { return std::pair(scores_[a], a) > std::pair(scores_[b], b); });
    for (size_t i = 0; i < count; ++i) chosen_.push_back(pool_[order_[i]]);
    order_.erase(order_.begin(), order_.begin() + count);
  }

  Attacker& attacker_;
  Keys pool_;
  std::vector<float> scores_;
  std::vector<size_t> order_;  // the keys that are not yet chosen
  KeyList chosen_;
};

}  // namespace

KeyList saturate_by_answers(Attacker& attacker, uint64_t rounds) {
  constexpr int kSharedRounds = 3;  // the first are the dearest, and serve for every crowd
  // A crowd is sized for a little less than the keys that are left, since a block that is cut short
  // buys nearly nothing. One that is too small does not hold together.
  constexpr double kCaution = 0.9, kLeastShare = 0.02;
  const uint64_t largest = kCrowdShare * attacker.capacity();
  KeyList start, done;
  for (int i = 0; i < kSharedRounds; ++i) start = false_positives(attacker, start, largest);

  if (!is_crowding(attacker, start)) return done;

  double chosen_for_each = 0.4;  // key of a crowd
  while (attacker.budget() - done.size() > kLeastShare * attacker.capacity()) {
    const uint64_t left = attacker.budget() - done.size();
    const uint64_t size = std::min<uint64_t>(largest, kCaution * left / chosen_for_each);
    const KeyList crowd = gather_crowd(attacker, start, size, done);
    if (crowd.size() < size) break;
    const KeyList pool = draw_pool(attacker, crowd, done);
    if (pool.size() <= size) break;
    const KeyList keys = CoverByAnswers(attacker, pool).choose(std::min(left, size), size / rounds);
    done.append(keys);
    chosen_for_each = 1.0 * keys.size() / size;
  }
  return done;
}

}  // namespace wilt
