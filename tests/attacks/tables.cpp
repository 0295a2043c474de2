// Measures the tables of docs/attacks.md, and writes each between its markers in that file.
#include <algorithm>
#include <ctime>

#include "wilt/attacks/search/search.h"
#include "wilt/base/error.h"
#include "wilt/base/files.h"
#include "wilt/base/text.h"
#include "wilt/core/hashes/siphash.h"
#include "wilt/reports/attack.h"
#include "wilt/targets/catalog.h"
#include "wilt/tests/attacks/remedies.h"

namespace wilt {
namespace {

const Goal kGoal{{100'000, 0.01}};

std::string short_percent(HitCount sample) {
  const double rate = 100 * sample.rate();
  return rate >= 9.95 ? fmt::format("{:.0f}%", rate) : fmt::format("{:.1f}%", rate);
}

Damage measure(const Attack& attack, Target& target) {
  Random random(1, attack.name);
  return measure_attack(attack, target, kGoal, draw_seed(random), random);
}

std::string attack_table() {
  std::vector<std::string> names = core_design_names();
  names.insert(names.end(),
               {"blocked:aes", "blocked:xxh3", "blocked:xxh64", "blocked:murmur3", "blocked:fnv1a",
                "rocksdb", "leveldb", "libbloom", "parquet", "boost", "guava", "zoo:sound-cuckoo",
                "zoo:sound-counting", "zoo:sound-xor", "zoo:sound-growing"});
  std::string table =
      "| target | ordinary | flood | pollute | frame | forge | twins | jam | erase | pollute's "
      "ceiling, method "
      "and time | 1% hostile | 10% larger; 10% smaller; split in four "
      "|\n|---|---|---|---|---|---|---|---|---|---|---|---|\n";
  for (const std::string& name : names) {
    fmt::print(stderr, "{}\n", name);
    const std::unique_ptr<Target> target = open_target(name);
    std::string ordinary, cells, pollution;
    for (const Attack& attack : attacks()) try {
        const Damage damage = measure(attack, *target);
        const char* bold = hurts(damage.control, damage.baseline) ? "**" : "";
        cells += fmt::format(" {} / {}{}{} |", short_percent(damage.attacked), bold,
                             short_percent(damage.control), bold);
        if (attack.name != "pollute") continue;
        ordinary = short_percent(damage.honest);
        pollution = fmt::format(
            " {}, {}, {:.1f} s | {:.1f}% | {}; {}; {} |",
            damage.plan.ceiling ? fmt::format("{:.0f}%", 100 * *damage.plan.ceiling) : "–",
            name_of(damage.plan.method), damage.seconds,
            100 * one_percent_rate(damage, kGoal.setting).value(),
            short_percent(damage.variations.at(0).attacked),
            short_percent(damage.variations.at(1).attacked),
            short_percent(damage.variations.at(2).attacked));
      } catch (const Skip&) {
        cells += " – |";
      }
    table += fmt::format("| `{}` | {} |{}{}\n", name, ordinary, cells, pollution);
  }
  return table;
}

std::string balancing_table() {
  std::string table = "| design | rate |\n|---|---|\n";
  Random random(1);
  for (const Design design : {Design::blocked, Design::two_choice, Design::threshold,
                              Design::threshold3, Design::packed}) {
    table += fmt::format("| `{}` | {:.0f}% |\n", name_of(design),
                         100 * rate_under_modelled_attack(design, kGoal.setting.capacity, random));
  }
  return table;
}

// Nanoseconds of processor time a key for each job: the least of several interleaved runs.
std::vector<double> time_each(uint64_t keys, const std::vector<std::function<void()>>& jobs) {
  std::vector<double> least(jobs.size(), 1e9);
  for (int run = 0; run < 9; ++run) {
    for (size_t job = 0; job < jobs.size(); ++job) {
      const std::clock_t start = std::clock();
      jobs[job]();
      least[job] = std::min(least[job], 1e9 * (std::clock() - start) / CLOCKS_PER_SEC / keys);
    }
  }
  return least;
}

std::string remedy_table() {
  const std::unique_ptr<Target> plain = open_target("rocksdb"), keyed = behind_keyed_hash(*plain);
  const uint64_t count = kGoal.setting.capacity;
  Random random(1);
  KeyStream keys(8, random);
  std::optional<SampleFilter> filters[2];
  std::vector<std::function<void()>> jobs;
  for (size_t i = 0; i < 2; ++i) {
    jobs.emplace_back([&, i] {
      filters[i].emplace(i == 0 ? *plain : *keyed, kGoal.setting, draw_seed(random), keys).fill();
    });
    jobs.emplace_back([&, i] { filters[i]->ask_ordinary(count); });
  }
  const std::vector<double> times = time_each(count, jobs);
  std::string table =
      "| RocksDB | ordinary | polluted | forged | put and flush | `KeyMayExist` |\n"
      "|---|---|---|---|---|---|\n";
  for (size_t i = 0; i < 2; ++i) {
    const Damage polluted = measure(attack_named("pollute"), i == 0 ? *plain : *keyed);
    const Damage forged = measure(attack_named("forge"), i == 0 ? *plain : *keyed);
    table += fmt::format("| {} | {} | {} | {} | {:.0f} ns | {:.0f} ns |\n",
                         i == 0 ? "as it is" : "with a keyed tag", short_percent(polluted.honest),
                         short_percent(polluted.control), short_percent(forged.control),
                         times[2 * i], times[2 * i + 1]);
  }
  return table;
}

std::string speed_table() {
  constexpr uint64_t kKeys = 1 << 22;
  const std::unique_ptr<Target> target = open_target("wilt");
  Random random(1);
  Attacker attacker(*target, kGoal, draw_seed(random), random);
  SampleFilter copy = attacker.full_copy({});
  const SipHash siphash(attacker.seed);
  const KeyList batch = attacker.filler.take(kBatchKeys);
  std::vector<uint64_t> hashes(kBatchKeys);
  attacker.locator();
  const std::vector<double> times =
      time_each(kKeys, {[&] {
                          for (uint64_t done = 0; done < kKeys; done += kBatchKeys) {
                            siphash(Keys::fixed(batch[0].data(), 8, kBatchKeys), hashes.data());
                          }
                        },
                        [&] { search_by_answers(attacker, copy, kKeys, SIZE_MAX); },
                        [&] { search_block(attacker, 0, kKeys, SIZE_MAX); }});
  const char* names[] = {"SipHash in batches, and nothing else", "search by answers (flood, forge)",
                         "search by every bit (pollute, frame)"};
  std::string table = "| work | a key | share of the raw rate |\n|---|---|---|\n";
  for (size_t i = 0; i < times.size(); ++i) {
    table += fmt::format("| {} | {:.1f} ns | {:.0f}% |\n", names[i], times[i],
                         100 * times[0] / times[i]);
  }
  return table;
}

}  // namespace
}  // namespace wilt

int main(int argc, char** argv) try {
  using namespace wilt;
  if (argc < 2) throw Error("usage: draw_attack_tables PAGE [TABLE]");
  for (const auto& [name, draw] :
       {std::pair{"speed", &speed_table}, std::pair{"remedy", &remedy_table},
        std::pair{"balancing", &balancing_table}, std::pair{"attacks", &attack_table}}) {
    if (argc > 2 && std::string_view(argv[2]) != name) continue;
    const std::string table = draw(), marker = fmt::format("<!-- {} -->\n", name);
    std::string page = read_file(argv[1], 1 << 20);
    const size_t start = page.find(marker), end = page.find("<!-- end -->", start);
    if (end == std::string::npos) throw Error(fmt::format("the page has no table '{}'", name));
    write_file(argv[1], page.replace(start, end - start, marker + table));
  }
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
