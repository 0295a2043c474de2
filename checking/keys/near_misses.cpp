#include "wilt/checking/keys/near_misses.h"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "wilt/checking/keys/unicode.h"

namespace wilt {
namespace {

std::vector<size_t> lengths_for(size_t key_size, std::vector<size_t> otherwise) {
  if (key_size == 0) return otherwise;
  return key_size < 3 || key_size > 256 ? std::vector<size_t>{} : std::vector{key_size};
}

void flip(std::string& key, size_t bit) { key[bit / 8] ^= static_cast<char>(1 << bit % 8); }

NearMiss flipped(size_t length, size_t bit) {
  return {length, fmt::format("bit {} of byte {} flipped", bit % 8, bit / 8),
          [bit](std::string& key) { flip(key, bit); }};
}

// Changes to two words at once, which cancel when words are combined by XOR, by addition, or by a
// multiplication that carries only upward.
void add_word_pairs(std::vector<NearMiss>& all, size_t length, size_t word) {
  for (size_t first = 0; first + 2 * word <= length && first <= word; first += word) {
    for (size_t second = first + word; second + word <= length; second += second - first) {
      const std::string which = fmt::format("the {}-byte words at {} and {}", word, first, second);
      all.push_back({length, which + " swapped", [=](std::string& key) {
                       std::swap_ranges(&key[first], &key[first] + word, &key[second]);
                     }});
      all.push_back({length, "1 moved between " + which, [=](std::string& key) {
                       ++key[first];
                       --key[second];
                     }});
      for (const size_t bit : {size_t{0}, 8 * word - 1}) {
        all.push_back({length, fmt::format("bit {} flipped in both of {}", bit, which),
                       [=](std::string& key) {
                         flip(key, 8 * first + bit);
                         flip(key, 8 * second + bit);
                       }});
      }
    }
  }
}

}  // namespace

std::vector<NearMiss> flipped_bits(size_t key_size) {
  std::vector<size_t> lengths(31);
  std::iota(lengths.begin(), lengths.end(), 3);
  lengths.insert(lengths.end(), {47, 64, 71});
  std::vector<NearMiss> all;
  for (const size_t length : lengths_for(key_size, lengths)) {
    for (size_t bit = 0; bit < 8 * length; ++bit) all.push_back(flipped(length, bit));
  }
  return all;
}

std::vector<NearMiss> flipped_in_long_keys(size_t key_size) {
  std::vector<NearMiss> all;
  for (const size_t length :
       key_size == 0 ? std::vector<size_t>{130, 300, 1100, 4200, 66'000} : std::vector{key_size}) {
    if (length <= 256 && key_size != 0) continue;
    // Every byte of the shorter keys, and evenly spread ones of the longer, the last among them.
    const size_t places = length <= 300 ? length : std::max<size_t>(3, 50'000 / length);
    for (size_t i = 0; i < places; ++i)
      all.push_back(flipped(length, i * (length - 1) / (places - 1) * 8 + i % 8));
  }
  return all;
}

std::vector<NearMiss> paddings(size_t key_size) {
  std::vector<NearMiss> all;
  if (key_size != 0) return all;
  for (const size_t length : {3, 4, 5, 7, 8, 12, 16, 21, 32}) {
    for (const char fill : {'\0', ' ', '0', '\n', '\xff'}) {
      for (const size_t count : {1, 2, 4, 8, 16, 256}) {
        if (fill != '\0' && count > 1) continue;
        const std::string padding(count, fill);
        const std::string what =
            fmt::format("{} of byte 0x{:02x}", count, static_cast<uint8_t>(fill));
        all.push_back({length, what + " appended", [=](std::string& key) { key += padding; }});
        all.push_back(
            {length, what + " put in front", [=](std::string& key) { key.insert(0, padding); }});
      }
    }
    all.push_back({length, "the last byte dropped", [](std::string& key) { key.pop_back(); }});
    all.push_back({length, "the first byte dropped", [](std::string& key) { key.erase(0, 1); }});
    all.push_back({length, "the last byte doubled", [](std::string& key) { key += key.back(); }});
    all.push_back({length, "the key written twice", [](std::string& key) { key += key; }});
    all.push_back(
        {length, "the key written three times", [](std::string& key) { key += key + key; }});
  }
  return all;
}

std::vector<NearMiss> rearrangements(size_t key_size) {
  std::vector<NearMiss> all;
  for (const size_t length : lengths_for(key_size, {4, 8, 12, 16, 24, 32, 64, 136})) {
    all.push_back({length, "the bytes reversed",
                   [](std::string& key) { std::reverse(key.begin(), key.end()); }});
    all.push_back({length, "every bit flipped", [](std::string& key) {
                     for (char& c : key) c = static_cast<char>(~c);
                   }});
    for (const size_t word : {1, 2, 4, 8, 16, 32}) {
      if (word >= length) continue;
      all.push_back({length, fmt::format("the bytes rotated by {}", word), [=](std::string& key) {
                       std::rotate(key.begin(), key.begin() + word, key.end());
                     }});
      add_word_pairs(all, length, word);
    }
    // "Aa" and "BB" collide under h * 31 + c, and their like under other small multipliers.
    for (const int base : {31, 33, 37, 131}) {
      all.push_back({length, fmt::format("1 carried between the last bytes in base {}", base),
                     [=](std::string& key) {
                       ++key[length - 2];
                       key[length - 1] -= static_cast<char>(base);
                     }});
    }
  }
  return all;
}

std::vector<NearMiss> changed_characters(size_t) {
  constexpr size_t kStem = 6;
  constexpr int kBitsOfACharacter = 21;
  std::vector<NearMiss> all;
  const auto add = [&](const std::string& ending, const std::string& other,
                       const std::string& name) {
    all.push_back(
        {kStem, name,
         [=](std::string& key) { key.replace(key.size() - ending.size(), ending.size(), other); },
         ending});
  };
  for (const uint32_t character : kWideCharacters) {
    std::vector<uint32_t> others = {'?', character % 256, character % 65'536, 0xfffd};
    for (int bit = 0; bit < kBitsOfACharacter; ++bit) others.push_back(character ^ 1 << bit);
    for (const uint32_t other : others) {
      if (other == character || !is_character(other)) continue;
      add(utf8_of(character), utf8_of(other),
          fmt::format("U+{:04X} after them changed to U+{:04X}", character, other));
    }
    add(utf8_of(character), "", fmt::format("U+{:04X} after them dropped", character));
    all.push_back({kStem, fmt::format("U+{:04X} after them put in front too", character),
                   [=](std::string& key) { key.insert(0, utf8_of(character)); },
                   utf8_of(character)});
  }
  add("\u0107", "c\u0301", "an accented letter after them taken apart");
  add("e\u0301", "\u00e9", "a letter and its accent after them joined");
  add("\uac00", "\u1100\u1161", "a Hangul syllable after them taken apart");
  add("\ufb01", "fi", "a ligature after them taken apart");
  return all;
}

}  // namespace wilt
