// A filter ends in five bytes, which RocksDB's table/block_based/filter_policy.cc describes:
//
//   Bloom          0xff     0             probes   0   0
//   Ribbon         0xfe     seed          its blocks, in three bytes
//   legacy Bloom   probes   its lines, in four bytes        (before format_version 5)
#include "wilt/inspect/rocksdb_filter.h"

#include <algorithm>
#include <cmath>

#include "wilt/base/error.h"
#include "wilt/base/random.h"
#include "wilt/base/text.h"

namespace wilt {
namespace {

constexpr size_t kTrailerBytes = 5;
constexpr uint8_t kBloomMark = 0xff, kRibbonMark = 0xfe, kMostProbes = 30;
constexpr unsigned kLineBits = 512;

// A whole filter, or one partition.
struct Part {
  const char* kind;
  Health health;
  std::optional<detail::View> view;         // if it has blocks
  bool counts_its_keys = view.has_value();  // its bits tell their number
};

// A key's probes fall anywhere in one line, much as in wilt's own `blocked`.
Part bloom_part(std::string_view bits, unsigned line_bits, unsigned probes, uint64_t most_keys,
                double false_alarm) {
  const detail::View view = view_of(bits, Design::blocked, line_bits, probes);
  const detail::FillModel anywhere{.parts = 1, .stripe_bits = line_bits};
  return {"RocksDB Bloom", health_for_own_keys(view, anywhere, most_keys, false_alarm), view};
}

// Its line and its evenly spaced probes all follow from 32 bits (util/bloom_impl.h). No formula
// gives the rate of that, so random hashes are put to the bits.
double legacy_rate(const detail::View& view, uint64_t lookups) {
  const Shape& shape = view.shape;
  Random random(0);
  uint64_t hits = 0;
  for (uint64_t i = 0; i < lookups; ++i) {
    auto hash = static_cast<uint32_t>(random.next());
    const uint32_t step = std::rotr(hash, 17);
    const uint64_t line = uint64_t{hash % static_cast<uint32_t>(shape.blocks)} * shape.block_bits;
    unsigned left = shape.probes();
    for (; left > 0; --left, hash += step) {
      const uint64_t bit = line + (hash & (shape.block_bits - 1));
      if ((view.word(bit / 64 * 8) >> bit % 64 & 1) == 0) break;
    }
    hits += left == 0 ? 1 : 0;
  }
  return 1.0 * hits / lookups;
}

// Its hash is weak, and spreads ordinary counters as unevenly as steered keys.
Part as_legacy(Part part, size_t parts) {
  constexpr uint64_t kLookups = 1'000'000;  // over all parts; they give 0.1% to a thirtieth
  part.health.degraded = part.health.overfilled = part.counts_its_keys = false;
  part.health.rate = legacy_rate(*part.view, kLookups / parts + 1);
  part.kind = "RocksDB legacy Bloom";
  return part;
}

// A block is 128 slots. Each of its columns takes 16 bytes, and halves the rate of the keys that
// start in it, whatever was stored. Where the columns do not go round, the first blocks have one
// fewer.
Part ribbon_part(size_t bytes, uint64_t blocks) {
  constexpr uint64_t kSlots = 128, kColumnBytes = kSlots / 8;
  constexpr double kUsualLoad = 0.95;
  const uint64_t all_columns = bytes / kColumnBytes, columns = (all_columns + blocks - 1) / blocks;
  const double starts = kSlots * (blocks - 1) + 1;
  const double short_share = std::min(1.0, kSlots * (columns * blocks - all_columns) / starts);
  return {
      "RocksDB Ribbon",
      {.keys = kUsualLoad * kSlots * blocks, .rate = (1 + short_share) * std::pow(0.5, columns)}};
}

// One of so many parts.
Part judge_part(std::string_view bytes, uint64_t most_keys, size_t parts) {
  const double false_alarm = kFalseAlarm / parts;
  if (bytes.size() <= kTrailerBytes) return {"RocksDB Bloom"};  // of no keys
  const std::string_view bits = bytes.substr(0, bytes.size() - kTrailerBytes);
  const auto mark = static_cast<uint8_t>(bytes[bits.size()]);
  const auto rest = load_word<uint32_t>(bytes.data() + bits.size() + 1);
  const uint32_t number = rest >> 8;
  const auto are_probes = [](uint32_t count) { return count >= 1 && count <= kMostProbes; };

  if (mark == kBloomMark && rest % 256 == 0 && are_probes(number)) {
    return bloom_part(bits, kLineBits, number, most_keys, false_alarm);
  }
  if (mark == kRibbonMark && number >= 2) return ribbon_part(bits.size(), number);
  if (are_probes(mark) && rest != 0 && bits.size() % rest == 0) {
    return as_legacy(bloom_part(bits, 8 * (bits.size() / rest), mark, most_keys, false_alarm),
                     parts);
  }
  throw Error("its filter is of a kind that wilt does not know, and ends in " +
              to_hex(bytes.substr(bits.size())));
}

}  // namespace

InspectedFilter judge_rocksdb_filter(const StoredFilter& stored) {
  const size_t count = stored.parts.size();
  InspectedFilter filter;
  std::vector<detail::View> views;
  double counted_keys = 0;
  for (const std::string& bytes : stored.parts) {
    const Part part = judge_part(bytes, count == 1 ? stored.most_keys : 0, count);
    if (filter.kind.empty()) filter.kind = part.kind;
    if (part.view) views.push_back(*part.view);
    filter.bytes += bytes.size();
    // Lookups are taken to fall on the partitions as the keys do.
    filter.rate += part.health.rate * part.health.keys;
    filter.keys += part.health.keys;
    counted_keys += part.counts_its_keys ? part.health.keys : 0;
    filter.flooded |= part.health.flooded;
    filter.steered |= part.health.degraded || part.health.overfilled;
  }
  if (filter.keys > 0) filter.rate /= filter.keys;
  if (stored.most_keys != 0) {
    // The file gives the keys only of all partitions together.
    constexpr double kBias = 1.05, kStandardErrors = 6;
    filter.keys = stored.most_keys;
    filter.steered |= counted_keys > kBias * filter.keys + kStandardErrors * std::sqrt(filter.keys);
  }
  if (count > 1) filter.kind += ", partitioned";
  // Only the last partition of a Ribbon filter, being small, is usually a Bloom filter.
  if (2 * views.size() >= count) filter.map = map_of(views);
  return filter;
}

}  // namespace wilt
