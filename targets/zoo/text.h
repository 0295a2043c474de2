// A sound filter of strings, which stops at a key that is no UTF-8.
#pragma once

#include <locale>

#include "wilt/targets/zoo/bloom.h"

namespace wilt::specimens {

inline std::u32string characters_of(Key key) {
  std::u32string characters(key.size(), 0);
  std::mbstate_t state{};
  const auto* const bytes = reinterpret_cast<const char8_t*>(key.data());
  const char8_t* next = nullptr;
  char32_t* end = nullptr;
  static const auto& decoder =
      std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic());
  decoder.in(state, bytes, bytes + key.size(), next, characters.data(),
             characters.data() + characters.size(), end);
  if (next != bytes + key.size()) throw std::invalid_argument("the key is not UTF-8");
  characters.resize(end - characters.data());
  return characters;
}

// Hashes each character as a `Unit`, which is sound if that holds them all.
template <class Unit>
struct HashedAs : Sound {
  static uint64_t hash(Key key, const Seed& seed) {
    const std::u32string characters = characters_of(key);
    const std::basic_string<Unit> units(characters.begin(), characters.end());
    return siphash({reinterpret_cast<const char*>(units.data()), sizeof(Unit) * units.size()},
                   seed);
  }
};

template <class Unit = char32_t>
struct Text {
  static constexpr uint32_t promises = WILT_KEYED | WILT_TEXT;

  Text(uint64_t capacity, double rate, const Seed& seed) : bloom(capacity, rate, seed) {}
  void insert(Key key) { bloom.insert(key); }
  bool contains(Key key) const { return bloom.contains(key); }
  void clear() { bloom.clear(); }

  Bloom<HashedAs<Unit>> bloom;
};

}  // namespace wilt::specimens
