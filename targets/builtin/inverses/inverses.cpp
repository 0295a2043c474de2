#include "wilt/targets/builtin/inverses/inverses.h"

#include "wilt/core/hashes/fnv1a.h"
#include "wilt/targets/builtin/inverses/fnv1a.h"
#include "wilt/targets/builtin/inverses/rounds.h"

namespace wilt {
namespace {

template <uint64_t kOdd>
constexpr uint64_t kUndo = inverse_of(kOdd);

// On 32 bytes XXH3 adds up two products, each of two words masked by its public secret and the
// seed. A word that the mask turns into 1 lets its partner through unchanged.
std::string xxh3_preimage(uint64_t seed, uint64_t hash, uint64_t nonce) {
  constexpr uint64_t kSecret[] = {0xbe4ba423396cfeb8, 0x1cad21f72c81017c, 0xdb979083e96dd4de,
                                  0x1f67b3b7a4a44072};
  const uint64_t sum = undo_xor_shift(undo_xor_shift(hash, 32) * kUndo<0x165667919e3779f9>, 37);
  const uint64_t rest = sum - 32 * kXxPrime1 - nonce;
  return key_of_words({1 ^ (kSecret[0] + seed), nonce ^ (kSecret[1] - seed),
                       1 ^ (kSecret[2] + seed), rest ^ (kSecret[3] - seed)});
}

// Two words: the nonce, and the one that takes the state from there to where it must end.
std::string xxh64_preimage(uint64_t seed, uint64_t hash, uint64_t nonce) {
  constexpr uint64_t kPrime3 = 0x165667b19e3779f9, kPrime4 = 0x85ebca77c2b2ae63,
                     kPrime5 = 0x27d4eb2f165667c5;
  uint64_t end = undo_xor_shift(hash, 32) * kUndo<kPrime3>;
  end = undo_xor_shift(undo_xor_shift(end, 29) * kUndo<kXxPrime2>, 33);
  const uint64_t middle =
      std::rotl((seed + kPrime5 + 16) ^ kXxh64Round.apply(nonce), 27) * kXxPrime1 + kPrime4;
  return key_of_words(
      {nonce, kXxh64Round.undo(middle ^ std::rotr((end - kPrime4) * kUndo<kXxPrime1>, 27))});
}

uint64_t undo_murmur_finish(uint64_t x) {
  x = undo_xor_shift(x, 33) * kUndo<0xc4ceb9fe1a85ec53>;
  return undo_xor_shift(undo_xor_shift(x, 33) * kUndo<0xff51afd7ed558ccd>, 33);
}

// On 16 bytes the hash is a bijection onto its two words. The nonce picks the unused one.
std::string murmur3_preimage(uint32_t seed, uint64_t hash, uint64_t nonce) {
  uint64_t b = undo_murmur_finish(nonce), a = undo_murmur_finish(hash - nonce);
  b -= a;
  a = (a - b) ^ 16;
  b ^= 16;
  const uint64_t second = std::rotr((b - 0x38495ab5) * kUndo<5> - a, 31) ^ seed;
  const uint64_t first = std::rotr((a - 0x52dce729) * kUndo<5> - seed, 27) ^ seed;
  return key_of_words({kMurmurEvenRound.undo(first), kMurmurOddRound.undo(second)});
}

}  // namespace

std::optional<std::string> preimage(std::string_view hash_name, const Seed& seed, uint64_t hash,
                                    uint64_t nonce) {
  const uint64_t folded = seed.folded();
  if (hash_name == "xxh3") return xxh3_preimage(folded, hash, nonce);
  if (hash_name == "xxh64") return xxh64_preimage(folded, hash, nonce);
  if (hash_name == "murmur3") return murmur3_preimage(folded ^ (folded >> 32), hash, nonce);
  if (hash_name == "fnv1a") return fnv1a_preimage(weak::Fnv1a::kOffsetBasis ^ folded, hash, nonce);
  return std::nullopt;
}

}  // namespace wilt
