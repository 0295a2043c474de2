// Reads choices from a fuzzer's bytes. Past the end it reads zeros, so any bytes will do.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <string_view>

namespace wilt {

class Input {
 public:
  explicit Input(std::string_view bytes) : rest_(bytes) {}

  bool empty() const { return rest_.empty(); }

  std::string_view take(size_t most = std::string_view::npos) {
    const std::string_view taken = rest_.substr(0, most);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  // Little-endian, of at most 8 bytes.
  uint64_t number(size_t size) {
    uint64_t value = 0;
    take(size).copy(reinterpret_cast<char*>(&value), size);
    return value;
  }

  unsigned byte() { return number(1); }

  // Under 2^bits, each order of magnitude equally likely.
  uint64_t count(unsigned bits) {
    const unsigned width = byte() % (bits + 1);
    return width == 0 ? 0 : (number((width + 7) / 8) << (64 - width)) >> (64 - width);
  }

  template <class List>
  const auto& pick(const List& list) {
    return list[byte() % std::size(list)];
  }

 private:
  std::string_view rest_;
};

}  // namespace wilt
