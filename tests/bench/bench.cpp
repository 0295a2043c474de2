// wilt_bench [FILE [peer|keys|build|sealed|threads|files|audit]]: the core's speed beside its
// peers, as docs/speed.md's tables.
#include <cmath>
#include <fstream>
#include <numeric>

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <sched.h>

#include "wilt/base/error.h"
#include "wilt/base/files.h"
#include "wilt/base/random.h"
#include "wilt/base/text.h"
#include "wilt/core/concurrent.h"
#include "wilt/core/detail/parallel.h"
#include "wilt/core/sealed.h"
#include "wilt/targets/catalog.h"
#include "wilt/tests/bench/peer.h"
#include "wilt/tests/bench/timing.h"

namespace wilt::bench {

namespace {

using Json = nlohmann::ordered_json;

constexpr unsigned kBitsPerKey = 16;

void add_table(Json& result, const std::string& name, const std::vector<std::string>& columns,
               const std::string& rows) {
  std::string table = fmt::format("| {} |\n|", fmt::join(columns, " | "));
  for (size_t i = 0; i < columns.size(); ++i) table += i == 0 ? "---|" : "--:|";
  table += "\n" + rows;
  fmt::print("\n{}\n\n{}", name, table);
  std::fflush(stdout);
  result["tables"][name] = table;
}

#ifdef WILT_HAS_BOOST_BLOOM
constexpr std::array kCalls = {"batch lookups", "batch inserts", "single lookups",
                               "single inserts"};

// The times of kCalls, for each subject in turn.
std::vector<double> time_calls(const std::vector<const Subject*>& subjects, const Keys& keys) {
  std::vector<uint8_t> answers(keys.size());
  std::vector<std::function<void()>> jobs;
  for (const Subject* subject : subjects) {
    jobs.insert(jobs.end(), {[&, subject] { subject->lookup(keys, answers.data()); },
                             [&, subject] { subject->insert(keys); },
                             [&, subject] { subject->lookup_singly(keys, answers.data()); },
                             [&, subject] { subject->insert_singly(keys); }});
  }
  return median_times(jobs, keys.size(), 7);
}

double rate_when_full(const Subject& subject, const Workload& load) {
  std::vector<uint8_t> answers(load.queries().size());
  subject.insert(load.stored());
  subject.lookup(load.queries(), answers.data());
  return load.rate(answers);
}

// Adds a cell for each design and call.
void run_contest(Json& cells, Hashes hashes, const char* key_kind, const Workload& load) {
  const uint64_t keys = load.stored().size();
  const Contest sides = contest(hashes, load.stored().width() == 8, keys);
  std::vector<const Subject*> subjects = {&sides.boost};
  for (const Subject& subject : sides.wilt) subjects.push_back(&subject);
  std::vector<double> rates(subjects.size());
  for (size_t i = 0; i < subjects.size(); ++i) rates[i] = rate_when_full(*subjects[i], load);
  const std::vector<double> times = time_calls(subjects, load.queries());
  for (size_t i = 1; i < subjects.size(); ++i) {
    for (size_t call = 0; call < kCalls.size(); ++call) {
      cells.push_back({{"name", name_of(hashes)},
                       {"design", name_of(kPeerDesigns[i - 1])},
                       {"kind", key_kind},
                       {"keys", keys},
                       {"call", kCalls[call]},
                       {"ours_ns", times[i * kCalls.size() + call]},
                       {"peer_ns", times[call]},
                       {"ours_rate", rates[i]},
                       {"peer_rate", rates[0]},
                       {"ours_bits", 1.0 * subjects[i]->bits / keys},
                       {"peer_bits", 1.0 * sides.boost.bits / keys}});
    }
  }
}

std::string peer_rows(const Json& cells, Design design, Hashes hashes) {
  std::string rows;
  double logs = 0, count = 0;
  for (const Json& cell : cells) {
    if (cell["design"] != name_of(design) || cell["name"] != name_of(hashes)) continue;
    if (cell["call"] == kCalls.front()) {
      rows += fmt::format("| {} | {} {} |", name_of(hashes), grouped(cell["keys"]),
                          cell["kind"].get<std::string>());
    }
    const double ours = cell["ours_ns"], peer = cell["peer_ns"];
    rows += fmt::format(" {:.1f} / {:.1f} = **{:.2f}** |", peer, ours, peer / ours);
    if (cell["call"] == kCalls.back()) rows += '\n';
    logs += std::log(peer / ours);
    ++count;
  }
  return rows + fmt::format("| {} | geometric mean | **{:.2f}** | | | |\n", name_of(hashes),
                            std::exp(logs / count));
}

void compare_with_peer(Json& result) {
  constexpr std::array kAllHashes = {Hashes::siphash, Hashes::aes_and_none};
  Json cells;
  for (const auto& [kind, widths] : {std::pair{"integers", Widths{8}}, {"names", {12, 25}}}) {
    for (const uint64_t capacity : {300'000, 40'000'000}) {
      const Workload load(capacity, widths);
      for (const Hashes hashes : kAllHashes) run_contest(cells, hashes, kind, load);
    }
  }
  std::vector<std::string> columns = {"hashes", "keys"};
  columns.insert(columns.end(), kCalls.begin(), kCalls.end());
  for (const Design design : kPeerDesigns) {
    std::string rows;
    for (const Hashes hashes : kAllHashes) rows += peer_rows(cells, design, hashes);
    add_table(result, fmt::format("{} beside Boost", name_of(design)), columns, rows);
  }
  result["comparisons"] = cells;
}
#else
void compare_with_peer(Json&) {
  fmt::print("Skipping Boost.Bloom: it needs conda-forge's libboost-headers (docs/speed.md).\n");
}
#endif

// Inserting makes a new filter each time, and includes building it.
Subject through_target(const std::shared_ptr<Target>& target, uint64_t capacity) {
  const auto filter = std::make_shared<std::unique_ptr<Instance>>();
  return {.insert =
              [=](Keys keys) {
                *filter = target->create({capacity, 0.01}, Seed::secret());
                (*filter)->insert(keys);
                (*filter)->seal();
              },
          .lookup = [=](Keys keys, uint8_t* answers) { (*filter)->contains(keys, answers); },
          .lookup_singly =
              [=](Keys keys, uint8_t* answers) {
                for (size_t i = 0; i < keys.size(); ++i)
                  answers[i] = (*filter)->contains_one(keys[i]);
              }};
}

void compare_key_widths(Json& result) {
  constexpr uint64_t kCapacity = 1 << 17;
  std::vector<std::pair<std::string, std::shared_ptr<Target>>> targets;
  std::vector<std::string> names = core_design_names();
  names.insert(names.end(), {"blocked:aes", "blocked:xxh3"});
  targets.reserve(names.size());
  for (const std::string& name : names) {
    targets.emplace_back(name, open_target(name, {.bits_per_key = kBitsPerKey}));
  }
  for (const char* name : {"rocksdb", "leveldb", "libbloom"}) {
    try {
      targets.emplace_back(name, open_target(name));
    } catch (const Error& error) {
      fmt::print("Skipping {}: {}\n", name, error.what());
    }
  }
  std::vector<std::string> rows;
  for (const Widths widths : {Widths{8}, {16}, {36}, {200}, {4, 64}}) {
    const Workload load(kCapacity, widths);
    const Keys queries = load.queries();
    std::vector<uint8_t> answers(queries.size());
    size_t row = 0;
    const auto time = [&](const std::string& name, const Subject& subject) {
      const double insert = median_times({[&] { subject.insert(load.stored()); }}, kCapacity, 3,
                                         CLOCK_PROCESS_CPUTIME_ID)[0];
      const auto lookups = median_times({[&] { subject.lookup(queries, answers.data()); },
                                         [&] { subject.lookup_singly(queries, answers.data()); }},
                                        queries.size(), 3);
      const double rate = load.rate(answers);
      if (row == rows.size()) rows.push_back(fmt::format("| {} | {} |", name, percent(rate)));
      rows[row++] += fmt::format(" {:.1f} / {:.0f} / {:.0f} |", lookups[0], lookups[1], insert);
    };
    for (const auto& [name, target] : targets)
      time("`" + name + "`", through_target(target, kCapacity));
#ifdef WILT_HAS_BOOST_BLOOM
    time("Boost, SipHash", contest(Hashes::siphash, false, kCapacity).boost);
    time("Boost, unkeyed", contest(Hashes::aes_and_none, false, kCapacity).boost);
#endif
  }
  add_table(result, "key widths",
            {"batch lookup / single lookup / insert, ns", "rate", "8 bytes", "16", "36", "200",
             "4 to 64"},
            fmt::format("{}\n", fmt::join(rows, "\n")));
}

// How far the resident set rises while `job` runs, in bytes.
double peak_memory(const std::function<void()>& job) {
  const auto high_water = [] {
    const std::string status = read_file("/proc/self/status", 1 << 20);
    return 1024 * std::stod(status.substr(status.find("VmHWM:") + 6));
  };
  std::ofstream("/proc/self/clear_refs") << 5;
  const double before = high_water();
  job();
  return high_water() - before;
}

void time_builds(Json& result) {
  cpu_set_t all, one;
  sched_getaffinity(0, sizeof all, &all);
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  std::string rows;
  for (const uint64_t capacity : {100'000, 1'000'000, 10'000'000}) {
    const Workload load(capacity, {8});
    for (const Design design : {Design::threshold, Design::packed, Design::solved}) {
      const auto build = [&](const cpu_set_t& cores) {
        sched_setaffinity(0, sizeof cores, &cores);
        Builder builder;
        builder.add(load.stored());
        builder.build(shape_for_bits(capacity, kBitsPerKey, {design}));
      };
      const double memory = peak_memory([&] { build(all); });
      const auto times = median_times({[&] { build(one); }, [&] { build(all); }}, capacity,
                                      capacity < 10'000'000 ? 3 : 1, CLOCK_MONOTONIC);
      rows += fmt::format("| `{}` | {} | {:.0f} | {:.0f} | {} |\n", name_of(design),
                          grouped(capacity), times[0], times[1],
                          capacity < 10'000'000 ? "" : fmt::format("{:.0f}", memory / capacity));
    }
  }
  add_table(result, "builds",
            {"design", "keys", "one core, ns a key", "all cores", "peak memory, bytes a key"},
            rows);
}

void compare_sealed(Json& result) {
  struct Case {
    int row_bits, key_bits;
  };
  constexpr Case kCases[] = {{16, 12}, {16, 17}, {16, 20}, {16, 22},
                             {16, 25}, {10, 17}, {10, 22}, {7, 17}};
  constexpr size_t kQueries = 1 << 20;  // too many for the branch predictor to learn
  std::string rows;
  for (const Case& each : kCases) {
    std::vector<uint64_t> stored(uint64_t{1} << each.key_bits), queries(kQueries);
    std::iota(stored.begin(), stored.end(), 0);
    Random random(1);
    for (uint64_t& query : queries) query = random.below(2 * stored.size());
    std::vector<SealedFilter<>> filters;
    const auto build = [&](Design design) {
      Builder builder;
      builder.add(stored);
      filters.push_back(builder.build(std::ldexp(1, -each.row_bits), design));
    };
    const auto builds =
        median_times({[&] { build(Design::solved); }, [&] { build(Design::packed); }},
                     stored.size(), 1, CLOCK_PROCESS_CPUTIME_ID);
    std::vector<uint8_t> answers(kQueries);
    const auto lookups = median_times({[&] { filters[0].may_contain(queries, answers); },
                                       [&] { filters[1].may_contain(queries, answers); }},
                                      kQueries);
    rows += fmt::format("| 2^-{} | 2^{} | {:.1f} / {:.1f} | {:.1f} | {:.0f} |\n", each.row_bits,
                        each.key_bits, filters[0].shape().bits_per_key(),
                        filters[1].shape().bits_per_key(), fmt::join(lookups, " / "),
                        fmt::join(builds, " / "));
  }
  add_table(result, "solved and packed",
            {"rate", "keys", "bits a key", "batch lookup, ns", "build, ns a key"}, rows);
}

// Every run inserts fresh keys into an empty filter, since a bit that is already set costs less.
void time_threads(Json& result) {
  constexpr uint64_t kCapacity = 1 << 26, kKeys = kCapacity / 8;  // 128 MiB
  std::vector<uint64_t> numbers(kKeys);
  std::iota(numbers.begin(), numbers.end(), 0);
  const Shape shape = shape_for_bits(kCapacity, kBitsPerKey);
  Filter plain(shape);
  ConcurrentFilter shared(shape);
  std::string rows;
  for (const bool singly : {false, true}) {
    const auto time = [&](Filter<>& filter, unsigned threads) {
      const auto insert_share = [&](size_t share, unsigned) {
        const Keys keys = Keys::of(numbers).slice(share * kKeys / threads, kKeys / threads);
        if (!singly) return filter.insert(keys);
        for (size_t i = 0; i < keys.size(); ++i) filter.insert(keys[i]);
      };
      filter.clear();
      return median_times({[&] { for_each_index(threads, threads, insert_share); }}, kKeys, 1,
                          CLOCK_MONOTONIC)[0];
    };
    std::array<double, 3> least{HUGE_VAL, HUGE_VAL, HUGE_VAL};
    for (int round = 0; round < 5; ++round) {
      least = {std::min(least[0], time(plain, 1)), std::min(least[1], time(shared, 1)),
               std::min(least[2], time(shared, 2))};
    }
    const char* calls = singly ? "single" : "batch";
    result["threads"].push_back({{"calls", calls},
                                 {"plain_ns", least[0]},
                                 {"one_thread_ns", least[1]},
                                 {"two_threads_ns", least[2]}});
    rows += fmt::format("| {} | {:.1f} | **{:.2f}** |\n", calls, fmt::join(least, " | "),
                        least[1] / least[2]);
  }
  add_table(result, "threads",
            {"inserts, ns a key", "`Filter`", "`ConcurrentFilter`, one thread", "two threads",
             "one over two"},
            rows);
}

void time_files(Json& result) {
  constexpr double kGibibyte = 1 << 30;
  const auto path = std::filesystem::temp_directory_path() / ("wilt-" + Seed::secret().to_hex());
  const Seed seed = Seed::secret();
  std::string rows;
  const auto measure = [&](const char* call, const std::function<void()>& job) {
    double seconds = 0;
    const double peak = peak_memory([&] { seconds = median_times({job}, 1, 1)[0] / 1e9; });
    rows += fmt::format("| {} | {:.3f} | {:.1f} |\n", call, peak / kGibibyte, seconds);
  };
  measure("make, and `save_file`", [&] {
    Filter filter(shape_for_bits(1 << 30, 8), seed);
    filter.clear();  // touches every page
    filter.save_file(path);
  });
  measure("`load_file`", [&] { Filter<>::load_file(path, seed); });
  std::filesystem::remove(path);
  add_table(result, "files", {"a filter of 1 GiB", "peak memory, GiB", "processor time, seconds"},
            rows);
}

void time_audits(Json& result) {
  const auto seconds = [](const std::string& target, const char* threat) {
    const std::string command = shell_command({own_path().parent_path() / "wilt", "audit", target,
                                               "--threat", threat, "--cases", "/dev/null"}) +
                                " >/dev/null 2>&1";
    int status = 0;
    const double nanoseconds =
        median_times({[&] { status = std::system(command.c_str()); }}, 1, 1, CLOCK_MONOTONIC)[0];
    return WEXITSTATUS(status) < 2 ? fmt::format("{:.1f}", nanoseconds / 1e9) : "incomplete";
  };
  std::string rows;
  for (const char* target : {"blocked", "packed", "rocksdb"}) {
    rows += fmt::format("| `{}` | {} | {} |\n", target, seconds(target, "none"),
                        seconds(target, "chosen-keys"));
  }
  const std::string python = "pipe:" + shell_command({"python3", WILT_PYTHON_EXAMPLE});
  rows += fmt::format("| the Python example | {} | |\n", seconds(python, "none"));
  add_table(result, "audits", {"target", "`--threat none`, seconds", "default threat"}, rows);
}

}  // namespace
}  // namespace wilt::bench

int main(int argc, char** argv) try {
  using namespace wilt::bench;
  const std::string path = argc > 1 ? argv[1] : "", only = argc > 2 ? argv[2] : "";
  wilt::check_writable(path);
  Json result{{"comparisons", Json::array()}};
  if (only.empty() || only == "peer") compare_with_peer(result);
  if (only.empty() || only == "keys") compare_key_widths(result);
  if (only.empty() || only == "build") time_builds(result);
  if (only.empty() || only == "sealed") compare_sealed(result);
  if (only.empty() || only == "threads") time_threads(result);
  if (only.empty() || only == "files") time_files(result);
  if (only.empty() || only == "audit") time_audits(result);
  if (!path.empty()) wilt::write_file(path, result.dump(2) + "\n");
} catch (const std::exception& error) {
  fmt::print(stderr, "wilt_bench: {}\n", error.what());
  return 2;
}
