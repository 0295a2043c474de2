#include "wilt/checking/damage.h"

#include <fmt/format.h>

namespace wilt {
namespace {

constexpr size_t kTrailerBytes = 24;
constexpr size_t kCutsInTheMiddle = 16;

std::string overwritten(std::string bytes, size_t at, size_t width, char fill) {
  for (size_t i = at; i < at + width && i < bytes.size(); ++i) bytes[i] = fill;
  return bytes;
}

}  // namespace

void for_each_cut(const std::string& good, const DamageVisitor& visit) {
  for (size_t size = 0; size < good.size(); ++size) {
    const bool in_middle = size > kHeaderBytes && size + kTrailerBytes < good.size();
    if (in_middle && size % (good.size() / kCutsInTheMiddle) != 0) continue;
    const std::string cut = good.substr(0, size), what = fmt::format("cut to {} bytes", size);
    visit(cut, what);
    for (size_t at = 0; at < size && size <= kHeaderBytes; at += size % 4 == 0 ? 4 : 1) {
      for (const size_t width : {4, 8, 16, 64}) {
        if (width == 4 || at + width / 2 < size) {
          visit(overwritten(cut, at, width, 0),
                fmt::format("{}, with {} zeroed at {}", what, width, at));
        }
      }
    }
  }
}

void for_each_overwrite(const std::string& good, const DamageVisitor& visit) {
  for (size_t at = 0; at < good.size(); ++at) {
    if (at >= kHeaderBytes && at + kTrailerBytes < good.size()) continue;
    for (int bit = 0; bit < 8; ++bit) {
      visit(overwritten(good, at, 1, static_cast<char>(good[at] ^ 1 << bit)),
            fmt::format("with bit {} of byte {} flipped", bit, at));
    }
    for (const size_t width : {1, 2, 4, 8}) {
      for (const char fill : {'\x00', '\x7f', '\xff'}) {
        visit(overwritten(good, at, width, fill),
              fmt::format("with {} bytes at {} set to 0x{:02x}", width, at,
                          static_cast<uint8_t>(fill)));
      }
    }
  }
  for (const char fill : {'\x00', '\xff'}) {
    visit(good + std::string(9, fill), "with 9 bytes appended");
    for (size_t kept = 0; kept <= kHeaderBytes; kept += 4) {
      visit(
          overwritten(good, kept, good.size(), fill),
          fmt::format("with all after byte {} set to 0x{:02x}", kept, static_cast<uint8_t>(fill)));
    }
  }
}

}  // namespace wilt
