// Where RocksDB's Bloom filter (format version 5) puts a key, and keys made to go to a chosen
// place. This only chooses keys: every answer comes from the library.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "wilt/core/keys.h"
#include "wilt/targets/libraries/unmix.h"
#include "wilt/targets/plugin.h"

namespace rocksdb {
// The filter's hash, a preview of XXH3. The library exports it, but installs no header for it.
uint64_t Hash64(const char* data, size_t size);
}  // namespace rocksdb

namespace wilt {

// The low half of the hash picks a line, and the high half the bits within it.
class RocksModel {
 public:
  static constexpr int kLineBits = 512;

  RocksModel(uint64_t keys, double bits_per_key) {
    constexpr uint64_t kLineMillibits = uint64_t{1000} * kLineBits;
    const int millibits = static_cast<int>(std::lround(1000 * bits_per_key));
    lines_ = (keys * millibits + kLineMillibits - 1) / kLineMillibits;
    probes_ = probes_for(millibits);
  }

  void locate(Key key, std::vector<uint64_t>& bits) const {
    const uint64_t hash = rocksdb::Hash64(key.data(), key.size());
    auto probe = static_cast<uint32_t>(hash >> 32);
    for (int i = 0; i < probes_; ++i, probe *= 0x9e3779b9) {
      bits.push_back(line_of(hash) * kLineBits + (probe >> 23));
    }
  }

  // The key is 16 bytes long if `like` is, and otherwise 8.
  std::string craft(Key like, uint64_t place, uint64_t nonce) const {
    const uint64_t hash = rocksdb::Hash64(like.data(), like.size());
    const uint64_t line = place == WILT_SAME_PLACE ? line_of(hash) : place / kLineBits;
    if (line >= lines_) return "";
    // Every low half from `first` to `last` picks the line. That of `like` is left out.
    const uint64_t first = first_low_half(line), last = first_low_half(line + 1) - 1;
    uint64_t low = first + nonce % (last - first);
    if (low == static_cast<uint32_t>(hash)) low = last;
    const uint64_t mixed = undo_avalanche(hash >> 32 << 32 | low);
    return like.size() == 16 ? sixteen_bytes_for(mixed) : eight_bytes_for(mixed);
  }

 private:
  static constexpr uint64_t kSecret[] = {0xbe4ba423396cfeb8, 0x1cad21f72c81017c};

  // The library's table: one more probe past each of these thousandths of a bit a key, and from
  // 28 bits on, one for every two bits.
  static int probes_for(int millibits) {
    constexpr int kSteps[] = {2080,  3580,  5100,  6640,  8300,  10070,
                              11720, 14001, 16050, 18300, 22001, 25501};
    constexpr int kMostProbes = 24;
    const int* const step = std::lower_bound(std::begin(kSteps), std::end(kSteps), millibits);
    if (step != std::end(kSteps)) return static_cast<int>(step - kSteps) + 1;
    return std::min((millibits - 1) / 2000 - 1, kMostProbes);
  }

  uint64_t line_of(uint64_t hash) const { return static_cast<uint32_t>(hash) * lines_ >> 32; }
  uint64_t first_low_half(uint64_t line) const { return ((line << 32) + lines_ - 1) / lines_; }

  static uint64_t undo_avalanche(uint64_t hash) {
    constexpr uint64_t kUndo = inverse_of<uint64_t>(0x165667b19e3779f9);
    return undo_xor_shift(undo_xor_shift(hash, 32) * kUndo, 37);
  }

  static std::string eight_bytes_for(uint64_t mixed) {
    constexpr uint64_t kUndoOuter = inverse_of<uint64_t>(0xc2b2ae3d27d4eb4f);
    constexpr uint64_t kUndoInner = inverse_of<uint64_t>(0x9e3779b1);
    const uint64_t inner = undo_xor_shift(mixed * kUndoOuter, 47) - 8;
    return std::string(bytes_of(undo_xor_shift(inner * kUndoInner, 51) ^ kSecret[0]));
  }

  // A first word equal to the secret makes the product of the two words vanish, leaving a sum.
  static std::string sixteen_bytes_for(uint64_t mixed) {
    return std::string(bytes_of(kSecret[0])).append(bytes_of((mixed - 16) ^ kSecret[1]));
  }

  uint64_t lines_;
  int probes_;
};

}  // namespace wilt
