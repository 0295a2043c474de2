#include "wilt/checking/layout/placement.h"

#include <algorithm>
#include <bit>

#include "wilt/checking/outcome.h"

namespace wilt {
namespace {

// Keys confined to more than this behave as if they were not confined at all.
constexpr uint64_t kWidestBlock = 1 << 16;
// Wider blocks are taken to be whole words, so that the order within a word cannot hide them.
constexpr uint64_t kWidestReordered = 1 << 13;

uint64_t length(BitRange range) { return range.last - range.first + 1; }

// The stretch that each key's bits span, widest first. A rare change in a header, such as a
// clock's, makes a stretch far wider than the others, and is left out.
std::vector<BitRange> spans(const Positions& samples, const Placement& placement) {
  std::vector<BitRange> all;
  for (size_t key = 0; key < samples.size(); ++key) {
    BitRange span;
    for (const uint64_t bit : samples[key]) span.include(placement.in_order(bit));
    if (!samples[key].empty()) all.push_back(span);
  }
  std::sort(all.begin(), all.end(), [](BitRange a, BitRange b) { return length(a) > length(b); });
  const uint64_t usual = length(all[all.size() / 20]);
  std::erase_if(all, [usual](BitRange span) { return length(span) > 2 * usual; });
  return all;
}

struct Blocks {
  uint64_t width, offset;

  auto roundness() const { return std::pair(std::countr_zero(width), std::countr_zero(offset)); }
  uint64_t into_block(uint64_t bit) const { return (bit + width - offset) % width; }
};

// Evenly spaced borders that no key crosses; the roundest, if the samples leave a choice.
std::optional<Blocks> fit_blocks(const std::vector<BitRange>& spans) {
  const uint64_t widest = length(spans[0]);
  std::optional<Blocks> best;
  for (uint64_t width = widest; width <= widest + widest / 4 + 1; ++width) {
    for (uint64_t slack = 0; slack <= std::min(width - widest, spans[0].first); ++slack) {
      const Blocks blocks{width, (spans[0].first - slack) % width};
      const bool fits = std::all_of(spans.begin(), spans.end(), [&](BitRange span) {
        return blocks.into_block(span.first) + length(span) <= width;
      });
      if (fits && (!best || blocks.roundness() > best->roundness())) best = blocks;
    }
  }
  return best;
}

// Either bit order, in bytes and in big-endian words of 4 and 8 bytes at any alignment.
std::vector<Placement> orders(const Placement& plain) {
  std::vector<Placement> all;
  for (const uint64_t swap : {0, 7, 56, 63, 24, 31}) {
    for (uint64_t shift = 0; shift <= swap; shift += 8) {
      all.push_back({plain.layout, plain.lane, shift, swap});
    }
  }
  return all;
}

unsigned most_probes(const Positions& samples) {
  size_t most = 0;
  for (size_t key = 0; key < samples.size(); ++key) most = std::max(most, samples[key].size());
  return most;
}

}  // namespace

Placement infer_placement(const Positions& samples, BitRange used, uint64_t room) {
  skip_unless(!samples.bits.empty(), "inserts were not seen to set any bit");
  Placement plain{.layout = {.probes = most_probes(samples)}};
  const unsigned lane = samples.bits[0] % 8;
  if (std::all_of(samples.bits.begin(), samples.bits.end(),
                  [lane](uint64_t bit) { return bit % 8 == lane; })) {
    plain.lane = lane;
  }
  plain.origin = plain.in_order(used.first);
  plain.layout.bits = plain.in_order(used.last) - plain.origin + 1;

  const uint64_t widest = length(spans(samples, plain)[0]);
  if (widest == 1 || widest > kWidestBlock || widest > plain.layout.bits * 0.55) return plain;
  for (Placement placement : orders(plain)) {
    if (const std::optional<Blocks> blocks = fit_blocks(spans(samples, placement))) {
      const uint64_t width = blocks->width;
      const uint64_t first = placement.in_order(used.first), last = placement.in_order(used.last);
      // A block that would reach past either end is a header or a trailer.
      const uint64_t lead = blocks->into_block(first);
      placement.origin = first - lead + (first < lead + placement.shift ? width : 0);
      uint64_t end = last - blocks->into_block(last) + width;
      if (end > (plain.in_order(room) + placement.shift + 63) / 64 * 64) end -= width;
      placement.layout.bits = end - placement.origin;
      placement.layout.block_bits = width;
      return placement;
    }
    if (widest > kWidestReordered) break;
  }
  return plain;
}

// Even eight probes in a block of 32 bits are all distinct for 39% of keys. All the bits of a
// fingerprint of three bits or more are set for 15% at most.
void require_steady_probes(const Positions& samples) {
  const unsigned most = most_probes(samples);
  size_t steady = 0;
  for (size_t key = 0; key < samples.size(); ++key) steady += samples[key].size() == most ? 1 : 0;
  skip_unless(steady * 5 > samples.size(), "inserts do more than set bits");
}

}  // namespace wilt
