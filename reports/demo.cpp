#include "wilt/reports/demo.h"

#include "wilt/base/text.h"
#include "wilt/reports/attack.h"
#include "wilt/reports/colour.h"

namespace wilt {
namespace {

// A block of 512 bits is drawn as braille cells of 2 by 4 dots.
constexpr uint64_t kCellBits = 8, kColumns = 16, kRows = 4;
constexpr uint64_t kBlockBits = kCellBits * kColumns * kRows;
constexpr uint64_t kBlocksDrawn = 4;  // as many as fit 80 columns

std::string heading(const char* title, const char* aside, bool colour) {
  return fmt::format("\n{}  {}\n", styled(title, kBold, colour), styled(aside, kDim, colour));
}

std::string bar(const char* label, HitCount sample, const Damage& damage, bool colour) {
  return rate_row(label, sample.rate(), hurts(sample, damage.baseline), colour) + '\n';
}

// Braille patterns are U+2800 plus their eight dots. This is their UTF-8.
std::string braille(const BitSet& bits, uint64_t first) {
  unsigned dots = 0;
  for (unsigned dot = 0; dot < kCellBits; ++dot) dots |= bits[first + dot] ? 1 << dot : 0;
  return {'\xe2', static_cast<char>(0xa0 | dots >> 6), static_cast<char>(0x80 | (dots & 0x3f))};
}

std::string cells(const BitSet& bits, uint64_t block, uint64_t row) {
  std::string text;
  for (uint64_t column = 0; column < kColumns; ++column) {
    text += braille(bits, block * kBlockBits + kCellBits * (row * kColumns + column));
  }
  return text;
}

std::string caption(const BitSet& bits, uint64_t block) {
  unsigned fill = 0;
  for (uint64_t bit = 0; bit < kBlockBits; ++bit) fill += bits[block * kBlockBits + bit] ? 1 : 0;
  return fmt::format("{:>3} of {} bits ", fill, kBlockBits);
}

// The flooded block is second from the left.
std::string draw_blocks(const BitSet& bits, uint64_t flooded, bool colour) {
  const uint64_t first = flooded - 1;
  std::string text;
  for (uint64_t row = 0; row <= kRows; ++row) {
    for (uint64_t block = first; block < first + kBlocksDrawn; ++block) {
      text += block == first ? "  " : "    ";
      text += styled(row < kRows ? cells(bits, block, row) : caption(bits, block),
                     block == flooded ? kRed : kGreen, colour);
    }
    text += '\n';
  }
  return text;
}

std::string flood_step(const Demo& demo, bool colour) {
  const Damage& damage = demo.flood;
  return heading("1. Whoever knows the seed can flood a block", "one dot for each set bit",
                 colour) +
         draw_blocks(demo.flooded_bits, *damage.plan.block, colour) +
         fmt::format(
             "  {} chosen keys did this. Of the absent keys that land there, {} answer yes.\n",
             damage.plan.inserted.size(), percent(damage.attacked.rate()));
}

std::string fixed_seed_step(const Demo& demo, bool colour) {
  const Damage& damage = demo.fixed_seed;
  const double one_percent = one_percent_rate(damage, demo.setting).value();
  return heading("2. RocksDB's seed is fixed, so everyone knows it", "the real library", colour) +
         bar("ordinary keys", damage.honest, damage, colour) +
         rate_row("1% of the keys hostile", one_percent, one_percent > kMargin * damage.baseline,
                  colour) +
         '\n' + bar("every key hostile", damage.attacked, damage, colour) +
         fmt::format("  The {} needs every key to be hostile. Choosing them took {:.1f} s.\n",
                     percent(damage.attacked.rate()), damage.seconds);
}

std::string secret_seed_step(const Damage& damage, bool colour) {
  return heading("3. A secret seed stops the same attack", "wilt's filter, with SipHash", colour) +
         bar("ordinary keys", damage.honest, damage, colour) +
         bar("chosen keys, seed leaked", damage.attacked, damage, colour) +
         bar("chosen keys, seed secret", damage.control, damage, colour);
}

std::string rates_as_json(const Damage& damage) {
  return fmt::format(
      R"({{"keys": {}, "honest_rate": {}, "attacked_rate": {}, "control_rate": {}}})",
      damage.plan.inserted.size(), damage.honest.rate(), damage.attacked.rate(),
      damage.control.rate());
}

}  // namespace

std::string demo_opening(const Demo& demo) {
  return fmt::format("A Bloom filter for {} promises that {} of absent keys answer yes.\n",
                     counted(demo.setting.capacity, "key"), percent(demo.setting.rate));
}

std::string demo_step(const Demo& demo, DemoStep step, bool colour) {
  if (step == DemoStep::flood) return flood_step(demo, colour);
  if (step == DemoStep::fixed_seed) return fixed_seed_step(demo, colour);
  return secret_seed_step(demo.secret_seed, colour);
}

std::string demo_closing(const Demo& demo, bool colour) {
  return fmt::format("\nNext: `wilt inspect YOUR_DB`, or `wilt audit ./your-filter.so`.  {}\n",
                     styled(fmt::format("run seed {}", demo.run_seed), kDim, colour));
}

std::string to_json(const Demo& demo) {
  return fmt::format(
      "{{\n  \"run_seed\": {},\n  \"flood\": {},\n  \"rocksdb\": {},\n  \"wilt\": {}\n}}\n",
      demo.run_seed, rates_as_json(demo.flood), rates_as_json(demo.fixed_seed),
      rates_as_json(demo.secret_seed));
}

}  // namespace wilt
