// Twins: pairs of keys that collide under every seed.
//
// These hashes scramble each word of a key without the seed, then XOR it into their state. A
// difference that the next rotation takes to the top bit passes through multiplication and
// addition unchanged, so a later word can cancel it.
#include <algorithm>

#include "wilt/attacks/attacks.h"
#include "wilt/targets/builtin/inverses/rounds.h"

namespace wilt {
namespace {

// MurmurHash2's round: multiply, fold the top down, multiply.
template <class Word>
struct FoldingRound {
  Word factor;
  unsigned shift;

  Word apply(Word word) const { return ((word * factor) ^ (word * factor) >> shift) * factor; }
  Word undo(Word word) const {
    return undo_xor_shift<Word>(word * inverse_of(factor), shift) * inverse_of(factor);
  }
};

// Changes word `index` of the key so that, after its round, it differs in the one bit.
template <class AnyRound>
void flip(std::string& key, size_t index, const AnyRound& round, unsigned bit) {
  decltype(round.apply(0)) word = 0;
  key.copy(reinterpret_cast<char*>(&word), sizeof word, index * sizeof word);
  word = round.undo(round.apply(word) ^ decltype(word){1} << bit);
  key.replace(index * sizeof word, sizeof word, bytes_of<decltype(word)>(word));
}

template <class AnyRound>
void flip_two(std::string& key, const AnyRound& round, unsigned first, unsigned second) {
  flip(key, 0, round, first);
  flip(key, 1, round, second);
}

struct Family {
  const char* hash;
  size_t size;  // the least; a longer key keeps its tail
  void (*make_partner)(std::string& key);
};

// The constants are those of each hash. The first bit to flip is the one that the hash's next
// rotation takes to the top, and the later flips cancel it.
const Family kFamilies[] = {
    {"MurmurHash3 x64-128", 32,
     [](std::string& key) {
       flip(key, 0, kMurmurEvenRound, 36);
       flip(key, 1, kMurmurOddRound, 32);
       flip(key, 2, kMurmurEvenRound, 63);
     }},
    {"XXH64", 16, [](std::string& key) { flip_two(key, kXxh64Round, 36, 63); }},
    {"MurmurHash3 x86-32", 8,
     [](std::string& key) { flip_two(key, Round<uint32_t>(0xcc9e2d51, 15, 0x1b873593), 18, 31); }},
    {"MurmurHash2", 8,
     [](std::string& key) {
       flip_two(key, FoldingRound<uint32_t>{0x5bd1e995, 24}, 31, 31);
     }},
    {"MurmurHash64A", 16,
     [](std::string& key) {
       flip_two(key, FoldingRound<uint64_t>{0xc6a4a7935bd1e995, 47}, 63, 63);
     }},
};

void add_pairs(Attacker& attacker, const Family& family, size_t size, uint64_t count, Plan& plan) {
  KeyStream keys(size, attacker.random);
  for (uint64_t i = 0; i < count; ++i) {
    std::string key(keys.next(1)[0]);
    plan.inserted.push_back(key);
    family.make_partner(key);
    plan.queries.push_back(key);
  }
}

Plan twins(Attacker& attacker) {
  const KeyShape& shape = attacker.goal.shape;
  skip_unless(shape.prefix.empty() && shape.alphabet.empty(),
              "twins are binary keys, which cannot be held to a prefix or an alphabet");
  skip_unless(!attacker.target.traits().takes_text(),
              "twins are binary keys, and the filter takes text");
  const size_t fixed = std::max(shape.length, attacker.target.traits().key_size);
  constexpr uint64_t kAuditKeys = 400, kDefaultBudget = 2000;
  constexpr uint64_t kTrialPairs = 64;  // chance cannot make all of them collide
  const uint64_t pairs = std::clamp<uint64_t>(
      attacker.goal.budget.value_or(attacker.effort(kAuditKeys, kDefaultBudget)) / 2, 1,
      attacker.capacity());
  Plan plan{.ceiling = 1};
  std::vector<const Family*> tried;
  for (const Family& family : kFamilies) {
    if (fixed != 0 && fixed < family.size) continue;
    tried.push_back(&family);
    Plan trial;
    add_pairs(attacker, family, std::max(fixed, family.size),
              std::min(kTrialPairs, attacker.capacity()), trial);
    if (attacker.sparse_copy(trial.inserted).ask(trial.queries).hits < trial.queries.size())
      continue;
    add_pairs(attacker, family, std::max(fixed, family.size), pairs, plan);
    plan.method = Method::inverse;
    plan.notes.push_back(fmt::format("The twins of {} collide here.", family.hash));
    return plan;
  }
  skip_unless(!tried.empty(), "the known twins need keys of 8 bytes or more");
  for (size_t i = 0; i < tried.size(); ++i) {
    add_pairs(attacker, *tried[i], std::max(fixed, tried[i]->size), (pairs + i) / tried.size(),
              plan);
  }
  plan.notes.push_back(
      fmt::format("None of {} known families of twins collides here; this hash "
                  "may have others.",
                  tried.size()));
  return plan;
}

}  // namespace

Attack twins_attack() {
  return {
      .name = "twins",
      .prepare = twins,
      .needs = Attack::Needs::nothing,
      .result = Attack::Result::pairs,
      .measured_on = "the partners",
      .claim =
          "Keys chosen on a copy to collide in pairs under every seed do not hurt a live instance",
      .diagnosis = {.fault = {Symptom::weak_secret, {Condition::twins}},
                    .cause = "The hash has collisions that no seed prevents: use SipHash or AES",
                    .advice = "A secret seed does not help. If outsiders choose keys, hash them "
                              "with SipHash or AES."},
      .pass_summary = "no known family collides; others may exist"};
}

}  // namespace wilt
