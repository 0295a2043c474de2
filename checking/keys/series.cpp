#include "wilt/checking/keys/series.h"

#include <algorithm>
#include <bit>

#include "wilt/base/text.h"
#include "wilt/checking/keys/unicode.h"

namespace wilt {

void KeySeries::append(uint64_t base, uint64_t first, uint64_t step, uint64_t count,
                       KeyList& keys) const {
  std::string key;
  for (uint64_t i = 0; i < count; ++i) {
    key.clear();
    write(base, first + i * step, key);
    if (is_text) key = from_latin1(key);
    keys.push_back(key);
  }
}

std::vector<KeySeries> counters(const Traits& traits) {
  const size_t key_size = traits.key_size;
  std::vector<KeySeries> all;
  const auto add = [&](size_t width, uint64_t stride) {
    if (width < 4 ||
        static_cast<int>(std::bit_width(stride)) + kSeriesIndexBits > 8 * std::min<int>(width, 8))
      return;
    for (const bool big : {false, true}) {
      all.push_back({fmt::format("{}-byte {}-endian counters in steps of {}", width,
                                 big ? "big" : "little", grouped(stride)),
                     [=](uint64_t base, uint64_t index, std::string& key) {
                       // Half of the series start low, and so share their leading zeros.
                       const uint64_t value = (base >> (base % 2 * 32)) + index * stride;
                       key.append(bytes_of(value)).resize(width);
                       if (big) std::reverse(key.begin(), key.end());
                     },
                     traits.takes_text()});
    }
  };
  const size_t width = key_size != 0 ? key_size : 8;
  for (const int shift : {0, 1, 3, 6, 8, 12, 16, 20, 24, 32, 40, 46})
    add(width, uint64_t{1} << shift);
  for (const uint64_t stride : {10, 1000, 1'000'000'007}) add(width, stride);
  if (key_size == 0) {
    for (const size_t other : {4, 16}) add(other, 1);
  }
  return all;
}

std::vector<KeySeries> names(const Traits& traits) {
  std::vector<KeySeries> all;
  if (traits.key_size != 0) return all;
  const auto add = [&](const char* name, const auto& write) {
    all.push_back({name, write, traits.takes_text()});
  };
  const auto numbered = [&](const char* name, const std::string& before, const std::string& after) {
    add(name, [=](uint64_t base, uint64_t index, std::string& key) {
      const fmt::format_int digits((base >> 32) + index);
      key.append(before).append(digits.data(), digits.size()).append(after);
    });
  };
  numbered("decimal numbers", "", "");
  numbered("names like user:1234", "user:", "");
  numbered("e-mail addresses", "member", "@mail.example.org");
  numbered("URLs", "https://www.example.org/catalogue/items/", "/reviews?page=1");
  numbered("keys with a long shared prefix", std::string(300, 'p'), "");
  numbered("keys with a long shared suffix", "", std::string(300, 's'));
  numbered("keys that differ only in the middle", std::string(70, 'p'), std::string(70, 's'));
  add("time-ordered UUIDs", [](uint64_t base, uint64_t index, std::string& key) {
    key = fmt::format("{:08x}-{:04x}-11ef-8000-{:012x}", static_cast<uint32_t>(base + index),
                      base >> 48, base >> 16);
  });
  add("IPv4 addresses", [](uint64_t base, uint64_t index, std::string& key) {
    const auto ip = static_cast<uint32_t>(base + index);
    key = fmt::format("{}.{}.{}.{}", ip >> 24, ip >> 16 & 255, ip >> 8 & 255, ip & 255);
  });
  add("pairs of small numbers", [](uint64_t base, uint64_t index, std::string& key) {
    key.append(bytes_of((base >> 32) + index % 128))
        .append(bytes_of((base & 0xffffffff) + index / 128));
  });
  add("floating-point numbers", [](uint64_t base, uint64_t index, std::string& key) {
    key = bytes_of(std::bit_cast<uint64_t>(static_cast<double>((base >> 34) + index)));
  });
  return all;
}

// Numbers in base 16, whose digits are characters a stride apart. Those that are 256 apart share
// their low byte, those 1,024 apart their second surrogate, and those 65,536 apart their low 16
// bits.
std::vector<KeySeries> wide_names(const Traits& traits) {
  constexpr std::pair<uint32_t, uint32_t> kZerosAndStrides[] = {
      {0x430, 1}, {0x4e00, 1}, {0x4e41, 256}, {0x1f600, 1}, {0x20041, 1024}, {0x10041, 65'536}};
  std::vector<KeySeries> all;
  for (const std::pair<uint32_t, uint32_t>& digits : kZerosAndStrides) {
    if (!traits.takes_text()) break;
    all.push_back({fmt::format("words of the letters U+{:04X}, U+{:04X} and so on", digits.first,
                               digits.first + digits.second),
                   [=](uint64_t base, uint64_t index, std::string& key) {
                     for (uint64_t rest = (base >> 32) + index; rest > 0; rest /= 16) {
                       key.insert(0, utf8_of(digits.first + rest % 16 * digits.second));
                     }
                   }});
  }
  return all;
}

}  // namespace wilt
