// The page of `wilt demo`, for someone who has never heard of a block.
#include <algorithm>
#include <cmath>

#include "wilt/reports/attack.h"
#include "wilt/reports/attack_page.h"
#include "wilt/reports/demo.h"
#include "wilt/reports/page.h"
#include "wilt/reports/pictures.h"

namespace wilt {
namespace {

Bar rate_bar(const char* label, HitCount sample, const Damage& damage, const char* note = "") {
  return {label, percent(sample.rate()), sample.rate(), hurts(sample, damage.baseline), note};
}

std::string opening(const Demo& demo) {
  const Damage& damage = demo.fixed_seed;
  return lead(
             "A database asks a small filter whether a key might be on disk, and skips the read if "
             "it says no. Whoever chooses the stored keys can make it say yes far too often. This "
             "is how often a real RocksDB wrongly said yes:") +
         cards({rate_bar("Before", damage.honest, damage, "with ordinary keys"),
                rate_bar("After", damage.attacked, damage, "with every key chosen by an attacker"),
                rate_bar("With the fix", demo.with_keyed_tag, damage,
                         "the same keys, with a keyed tag")});
}

std::string thousand_lookups(const WastedReads& reads, const char* heading) {
  constexpr size_t kLookups = 1000, kColumns = 40;
  const auto wasted = static_cast<size_t>(std::lround(reads.per_thousand));
  std::vector<bool> marks(kLookups);
  std::fill_n(marks.begin(), std::min(wasted, kLookups), true);
  return grid_of_marks(marks, kColumns, true, heading, counted(wasted, "read") + " wasted.");
}

std::string cost(const Demo& demo) {
  return tag("p",
             "A key is the name under which a record is stored, such as a user name or a URL. A "
             "Bloom filter remembers keys in about ten bits each. It never says no to a stored "
             "key, but now and then it says yes to one that is absent. That is a false positive: "
             "the "
             "database reads the disk, and finds nothing. No answer is wrong and no data is lost. "
             "The cost is time.") +
         tag("p", "Each square is a lookup of an absent key, and each red one a wasted read.") +
         side_by_side(
             thousand_lookups(demo.wasted_reads.front(), "1,000 lookups, ordinary keys stored") +
             thousand_lookups(demo.wasted_reads.back(), "1,000 lookups, chosen keys stored"));
}

std::string one_block(const Demo& demo, uint64_t block, const char* heading) {
  constexpr size_t kColumns = 32;
  const uint64_t width = demo.flood.layout->block_bits;
  std::vector<bool> bits(width);
  for (uint64_t bit = 0; bit < width; ++bit) bits[bit] = demo.flooded_bits[block * width + bit];
  const uint64_t set = std::count(bits.begin(), bits.end(), true);
  return grid_of_marks(bits, kColumns, set == width, heading,
                       fmt::format("{} of {} bits are set.", set, width));
}

std::string mechanism(const Demo& demo) {
  const uint64_t flooded = *demo.flood.plan.block;
  return tag("p",
             "The filter is a long row of bits, cut into blocks. A hash function turns each key "
             "into one block, and a few bits in it. Storing the key sets those bits, and a lookup "
             "says yes if they are all set. Ordinary keys leave about half of a block clear, so an "
             "absent key nearly always meets a clear bit.") +
         tag("p", fmt::format("Anyone who can run the same hash can pick keys that share a block "
                              "and between them set every bit of it. Here that took {}. The block "
                              "then says yes to everything.",
                              counted(demo.flood.plan.inserted.size(), "key"))) +
         side_by_side(one_block(demo, flooded - 1, "An ordinary block") +
                      one_block(demo, flooded, "A flooded block")) +
         tag("p", fmt::format("RocksDB's hash is the same everywhere, so this can be done to one "
                              "block after another. Choosing {} took {:.1f} seconds. Below, each "
                              "square is a whole block.",
                              counted(demo.fixed_seed.plan.inserted.size(), "key"),
                              demo.fixed_seed.seconds)) +
         heat_maps(demo.fixed_seed.figures);
}

std::string damage_by_share(const Demo& demo) {
  const Damage& damage = demo.fixed_seed;
  return tag("p",
             fmt::format("The {} needs every stored key to be hostile. The damage grows in step "
                         "with their share: if 1% are, {} becomes {}.",
                         percent(damage.attacked.rate()), percent(damage.honest.rate()),
                         percent(one_percent_rate(damage, demo.setting).value()))) +
         wasted_reads_bars(demo.wasted_reads, damage, demo.setting.capacity);
}

std::string fix(const Demo& demo) {
  const Damage& ours = demo.secret_seed;
  return tag("p",
             "Make the hash depend on a secret. An attacker then cannot tell where a key will "
             "land, and chosen keys are as harmless as any others. RocksDB takes no secret, so add "
             "a keyed tag to each key:") +
         bullets(keyed_tag_advice()) +
         tag("p",
             "A filter that takes a secret seed, as wilt's own does, needs nothing more for as "
             "long as the seed is kept. With every key hostile, the false positives were:") +
         bar_list({rate_bar("RocksDB as it is", demo.fixed_seed.attacked, demo.fixed_seed),
                   rate_bar("RocksDB with a keyed tag", demo.with_keyed_tag, demo.fixed_seed),
                   rate_bar("wilt's filter, seed leaked", ours.attacked, ours),
                   rate_bar("wilt's filter, seed secret", ours.control, ours)});
}

std::string your_system(const Demo& demo) {
  return bullets({"This matters only if outsiders choose the keys that you store, and if you often "
                  "look up keys that are absent.",
                  fmt::format("Every figure here was measured in one run, on filters of {}. "
                              "RocksDB held them in one file, at 10 bits a key. The attacker could "
                              "store any bytes as a key.",
                              counted(demo.setting.capacity, "key")),
                  "RocksDB keeps its promise on ordinary keys, and never claimed to resist chosen "
                  "ones."}) +
         tag("p",
             "To see whether it is happening in your files, and what it would do at your "
             "settings:") +
         tag("pre", "wilt inspect YOUR_DB\nwilt attack pollute rocksdb --set bits=16") +
         tag("p", "To repeat this page:") +
         tag("pre", fmt::format("wilt demo --run-seed {} --html demo.html", demo.run_seed));
}

}  // namespace

std::string to_html(const Demo& demo) {
  return page("How chosen keys defeat a Bloom filter",
              opening(demo) + part("What a false positive costs", cost(demo)) +
                  part("Why chosen keys work", mechanism(demo)) +
                  part("How many hostile keys it takes", damage_by_share(demo)) +
                  part("The fix", fix(demo)) + part("Does it apply to you?", your_system(demo)));
}

}  // namespace wilt
