// Where LevelDB's Bloom filter puts a key, and keys made to go to a chosen place. This only
// chooses keys: every answer comes from the library.
#pragma once

#include <algorithm>
#include <bit>
#include <string>
#include <vector>

#include "wilt/core/keys.h"
#include "wilt/targets/libraries/unmix.h"
#include "wilt/targets/plugin.h"

namespace wilt {

// All probes follow from one 32-bit hash.
class LevelModel {
 public:
  LevelModel(uint64_t keys, int bits_per_key)
      : bits_((std::max<uint64_t>(64, keys * bits_per_key) + 7) / 8 * 8),
        probes_(std::clamp(static_cast<int>(bits_per_key * 0.69), 1, 30)) {}

  void locate(Key key, std::vector<uint64_t>& bits) const {
    uint32_t probe = hash_of(key);
    const uint32_t step = std::rotr(probe, 17);
    for (int i = 0; i < probes_; ++i, probe += step) bits.push_back(probe % bits_);
  }

  // Keeps all of `like` but its last two whole words: one takes the nonce, and one is solved for.
  std::string craft(Key like, uint64_t place, uint64_t nonce) const {
    uint32_t hash = hash_of(like);
    if (place != WILT_SAME_PLACE) {
      if (place >= bits_ || place > UINT32_MAX) return "";
      hash = place + bits_ * ((hash / bits_ + nonce) % ((UINT32_MAX - place) / bits_ + 1));
    }
    std::string key(like);
    key.resize(std::max<size_t>(8, like.size() / 4 * 4));
    char* const last = &key[key.size() - 4];
    const uint32_t changed = word_at({last - 4, 4}) + 1 + nonce % UINT32_MAX;
    bytes_of<uint32_t>(changed).copy(last - 4, 4);
    constexpr uint32_t kUndo = inverse_of(kMultiplier);
    const uint32_t solved = undo_xor_shift(hash, 16) * kUndo - state_after(key, key.size() - 4);
    bytes_of<uint32_t>(solved).copy(last, 4);
    return key;
  }

 private:
  static constexpr uint32_t kSeed = 0xbc9f1d34, kMultiplier = 0xc6a4a793;

  // Of up to four bytes.
  static uint32_t word_at(Key bytes) {
    uint32_t word = 0;
    bytes.copy(reinterpret_cast<char*>(&word), sizeof word);
    return word;
  }

  static uint32_t absorb(uint32_t state, Key bytes, int shift) {
    state = (state + word_at(bytes)) * kMultiplier;
    return state ^ (state >> shift);
  }

  static uint32_t state_after(Key key, size_t size) {
    uint32_t state = kSeed ^ (key.size() * kMultiplier);
    for (size_t at = 0; at < size; at += 4) state = absorb(state, {key.data() + at, 4}, 16);
    return state;
  }

  static uint32_t hash_of(Key key) {
    const size_t whole = key.size() / 4 * 4;
    const uint32_t state = state_after(key, whole);
    return whole == key.size() ? state : absorb(state, key.substr(whole), 24);
  }

  uint64_t bits_;
  int probes_;
};

}  // namespace wilt
