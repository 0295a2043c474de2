// wilt demo: the story of chosen keys in one screen, from live measurements.
#include <memory>

#include "wilt/base/files.h"
#include "wilt/base/text.h"
#include "wilt/cli/command.h"
#include "wilt/reports/attack.h"
#include "wilt/reports/colour.h"
#include "wilt/targets/catalog.h"

namespace wilt {
namespace {

constexpr Setting kSetting{100'000, 0.01};
// A block of 512 bits is drawn as braille cells of 2 by 4 dots.
constexpr uint64_t kColumns = 16, kRows = 4, kBlockBits = 8 * kColumns * kRows;
constexpr uint64_t kBlocksDrawn = 4;

struct Screen {
  bool colour;
  FILE* out;

  void line(const std::string& text = "") const {
    fmt::print(out, "{}\n", text);
    std::fflush(out);
  }
  void heading(const char* title, const char* aside) const {
    line(fmt::format("\n{}  {}", styled(title, kBold, colour), styled(aside, kDim, colour)));
  }
  void row(const char* label, HitCount sample, const Damage& damage) const {
    line(rate_row(label, sample.rate(), hurts(sample, damage.baseline), colour));
  }
};

// Braille patterns are U+2800 plus their eight dots.
std::string braille(const BitSet& bits, uint64_t first) {
  unsigned dots = 0;
  for (unsigned dot = 0; dot < 8; ++dot) dots |= bits[first + dot] ? 1 << dot : 0;
  return {'\xe2', static_cast<char>(0xa0 | dots >> 6), static_cast<char>(0x80 | (dots & 63))};
}

std::string caption(const BitSet& bits, uint64_t block) {
  unsigned fill = 0;
  for (uint64_t bit = 0; bit < kBlockBits; ++bit) fill += bits[block * kBlockBits + bit] ? 1 : 0;
  return fmt::format("{:>3} of {} bits ", fill, kBlockBits);
}

void draw_flood(const Screen& screen, const BitSet& bits, uint64_t flooded) {
  for (uint64_t row = 0; row <= kRows; ++row) {
    std::string text;
    for (uint64_t block = flooded - 1; block < flooded - 1 + kBlocksDrawn; ++block) {
      std::string cells;
      for (uint64_t column = 0; row < kRows && column < kColumns; ++column) {
        cells += braille(bits, block * kBlockBits + 8 * (row * kColumns + column));
      }
      if (row == kRows) cells = caption(bits, block);
      text += (text.empty() ? "  " : "    ") +
              styled(cells, block == flooded ? kRed : kGreen, screen.colour);
    }
    screen.line(text);
  }
}

std::string json_of(const Damage& damage) {
  return fmt::format(
      R"({{"keys": {}, "honest_rate": {}, "attacked_rate": {}, "control_rate": {}}})",
      damage.plan.inserted.size(), damage.honest.rate(), damage.attacked.rate(),
      damage.control.rate());
}

int run(uint64_t run_seed, const std::string& json_path) {
  const std::unique_ptr<Target> ours = open_target("wilt"), rocksdb = open_target("rocksdb");
  const Screen screen{json_path != "-" && use_colour(), json_path == "-" ? stderr : stdout};
  Random random(run_seed, "demo");
  const Seed seed = draw_seed(random);
  const Goal goal{kSetting};
  screen.line(fmt::format("A Bloom filter for {} promises that {} of absent keys answer yes.",
                          grouped(kSetting.capacity) + " keys", percent(kSetting.rate)));

  screen.heading("1. Whoever knows the seed can flood a block", "one dot for each set bit");
  const Damage flooded = measure_attack(attack_named("flood"), *ours, goal, seed, random);
  const KeyList stored = LiveFilters(*ours, goal, random).contents(flooded.plan.inserted);
  draw_flood(screen, located_bits(*ours->create(kSetting, seed), stored, flooded.layout->bits),
             *flooded.plan.block);
  screen.line(
      fmt::format("  {} chosen keys did this. Of the absent keys that land there, {} answer yes.",
                  flooded.plan.inserted.size(), percent(flooded.attacked.rate())));

  screen.heading("2. RocksDB's seed is fixed, so everyone knows it", "the real library");
  const Damage open = measure_attack(attack_named("pollute"), *rocksdb, goal, seed, random);
  screen.row("ordinary keys", open.honest, open);
  screen.row("chosen keys", open.attacked, open);
  screen.line(fmt::format(
      "  It holds on ordinary keys. Choosing the others took {:.1f} s of processor time.",
      open.seconds));

  screen.heading("3. A secret seed stops the same attack", "wilt's filter, with SipHash");
  const Damage keyed = measure_attack(attack_named("pollute"), *ours, goal, seed, random);
  screen.row("ordinary keys", keyed.honest, keyed);
  screen.row("chosen keys, seed leaked", keyed.attacked, keyed);
  screen.row("chosen keys, seed secret", keyed.control, keyed);

  screen.line("\nNext: `wilt audit rocksdb`, or `wilt audit ./your-filter.so`.  " +
              styled(fmt::format("run seed {}", run_seed), kDim, screen.colour));
  if (!json_path.empty()) {
    write_file(
        json_path,
        fmt::format(
            "{{\n  \"run_seed\": {},\n  \"flood\": {},\n  \"rocksdb\": {},\n  \"wilt\": {}\n}}\n",
            run_seed, json_of(flooded), json_of(open), json_of(keyed)));
  }
  return 0;
}

}  // namespace

Command demo_command() {
  struct Request {
    uint64_t run_seed = 0;
    std::string json_path;
  };
  const auto request = std::make_shared<Request>();
  return {"demo",
          "Flood a block, pollute a real RocksDB, and see what a secret seed does",
          "wilt demo",
          {json_option(request->json_path), run_seed_option(request->run_seed)},
          [=] { return run(request->run_seed, request->json_path); }};
}

}  // namespace wilt
