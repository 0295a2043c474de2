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
  constexpr size_t kRareIsOneIn = 20;
  const uint64_t usual = length(all[all.size() / kRareIsOneIn]);
  std::erase_if(all, [usual](BitRange span) { return length(span) > 2 * usual; });
  return all;
}

// Borders at `offset`, and every `width` bits from there.
struct Blocks {
  uint64_t width, offset;

  // Real widths and offsets tend to be multiples of high powers of two.
  auto roundness() const { return std::pair(std::countr_zero(width), std::countr_zero(offset)); }
  uint64_t into_block(uint64_t bit) const { return (bit + width - offset) % width; }
};

// Evenly spaced borders that no key crosses; the roundest, if the samples leave a choice.
std::optional<Blocks> fit_blocks(const std::vector<BitRange>& spans) {
  const uint64_t widest = length(spans[0]);
  // Among hundreds of keys, one spans at least four fifths of its block.
  const uint64_t most_width = widest + widest / 4 + 1;
  std::optional<Blocks> best;
  for (uint64_t width = widest; width <= most_width; ++width) {
    // The widest key starts `slack` bits into its block.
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
  constexpr uint64_t kBitsReversed = 7, kBigEndian32 = 24, kBigEndian64 = 56;
  std::vector<Placement> all;
  for (const uint64_t swap :
       {uint64_t{0}, kBitsReversed, kBigEndian64, kBigEndian64 | kBitsReversed, kBigEndian32,
        kBigEndian32 | kBitsReversed}) {
    for (uint64_t shift = 0; shift <= swap; shift += 8) {
      all.push_back({plain.layout, plain.bit_in_byte, shift, swap});
    }
  }
  return all;
}

unsigned most_probes(const Positions& samples) {
  size_t most = 0;
  for (size_t key = 0; key < samples.size(); ++key) most = std::max(most, samples[key].size());
  return most;
}

// Some filters spend a byte on each bit. Then the same bit changes in every byte.
std::optional<unsigned> only_bit_in_byte(const Positions& samples) {
  const unsigned first = samples.bits[0] % 8;
  const bool always = std::all_of(samples.bits.begin(), samples.bits.end(),
                                  [first](uint64_t bit) { return bit % 8 == first; });
  return always ? std::optional(first) : std::nullopt;
}

// The array as the stretch that keys were seen to use, in the order in which it is seen.
Placement without_blocks(const Positions& samples, BitRange used) {
  Placement plain{.layout = {.probes = most_probes(samples)},
                  .bit_in_byte = only_bit_in_byte(samples)};
  plain.origin = plain.in_order(used.first);
  plain.layout.bits = plain.in_order(used.last) - plain.origin + 1;
  return plain;
}

// The array as the whole blocks that keys were seen to use. A block that would reach past either
// end of what can be seen is really a header or a trailer, and is left out.
Placement with_blocks(Placement placement, Blocks blocks, BitRange used, uint64_t room) {
  constexpr uint64_t kWordBits = 64;
  const uint64_t first = placement.in_order(used.first), last = placement.in_order(used.last);
  const uint64_t visible = (placement.bit_in_byte ? room / 8 : room) + placement.shift;
  const uint64_t visible_end = (visible + kWordBits - 1) / kWordBits * kWordBits;

  placement.origin = first - blocks.into_block(first);
  if (first < blocks.into_block(first) + placement.shift) placement.origin += blocks.width;
  uint64_t end = last - blocks.into_block(last) + blocks.width;
  if (end > visible_end) end -= blocks.width;
  placement.layout.bits = end - placement.origin;
  placement.layout.block_bits = blocks.width;
  return placement;
}

}  // namespace

// A filter has blocks if there are evenly spaced borders that no key's bits cross. The bits may be
// seen in another order than the array's own, so each usual order is tried until borders show.
Placement infer_placement(const Positions& samples, BitRange used, uint64_t room) {
  // One of two blocks is half of the array, or a little more of the part that was seen in use.
  constexpr double kMostShareOfABlock = 0.55;
  skip_unless(!samples.bits.empty(), "inserts were not seen to set any bit");
  const Placement plain = without_blocks(samples, used);
  const uint64_t widest = length(spans(samples, plain)[0]);
  const bool keys_are_confined =
      widest > 1 && widest <= kWidestBlock && widest <= kMostShareOfABlock * plain.layout.bits;
  if (!keys_are_confined) return plain;

  for (const Placement& order : widest > kWidestReordered ? std::vector{plain} : orders(plain)) {
    if (const std::optional<Blocks> blocks = fit_blocks(spans(samples, order))) {
      return with_blocks(order, *blocks, used, room);
    }
  }
  return plain;
}

// Even eight probes in a block of 32 bits are all distinct for 39% of keys. All the bits of a
// fingerprint of three bits or more are set for 15% at most.
void require_steady_probes(const Positions& samples) {
  constexpr double kLeastSteadyShare = 0.2;
  const unsigned most = most_probes(samples);
  size_t steady = 0;
  for (size_t key = 0; key < samples.size(); ++key) steady += samples[key].size() == most ? 1 : 0;
  skip_unless(steady > kLeastSteadyShare * samples.size(), "inserts do more than set bits");
}

}  // namespace wilt
