// wilt inspect, on files that their own libraries wrote.
#include "wilt/inspect/inspect.h"

#include <cmath>

#include <fcntl.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "wilt/base/process/descriptor.h"
#include "wilt/core/filter.h"
#include "wilt/core/parquet.h"
#include "wilt/core/sealed.h"
#include "wilt/inspect/rocksdb_filter.h"
#include "wilt/targets/libraries/rocksdb_model.h"
#include "wilt/tests/inspect/tables.h"
#include "wilt/tests/shell.h"

namespace wilt {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class Inspect : public ShellTest {
 protected:
  struct Inspected : Result {
    nlohmann::json json;
    const nlohmann::json& filter(size_t i = 0) const { return json.at("filters").at(i); }
  };

  Inspected command(const std::string& arguments) {
    const Result result = run("wilt inspect " + arguments + " --json result.json");
    return {result, nlohmann::json::parse(read("result.json"))};
  }

  InspectedFilter only_filter(const std::string& name) {
    const InspectedFile file = inspect({path(name)}, {}).files.at(0);
    EXPECT_EQ(file.error, "");
    return file.filters.at(0);
  }

  void stock_table(const std::string& name, uint64_t keys) {
    write_table(path(name), kStockTable, ordinary_keys(keys, random_));
  }

  // Random keys, of which `keep` sees the line in a stock table of so many.
  template <class Keep>
  KeyList keys_by_line(uint64_t count, uint64_t table_keys, Keep keep) {
    const RocksModel model(table_keys, 10);
    KeyList keys;
    for (std::vector<uint64_t> bits; keys.size() < count; bits.clear()) {
      const std::string key = random_.bytes(8);
      model.locate(key, bits);
      if (keep(bits[0] / RocksModel::kLineBits)) keys.push_back(key);
    }
    return keys;
  }

  Random random_{1};
  const Seed seed_ = Seed::known({7});
};

TEST_F(Inspect, FlagsATableInWhichThreePercentOfTheKeysWereChosen) {
  ASSERT_EQ(
      run("wilt attack pollute rocksdb --capacity 20000 --budget 600 --run-seed 1 --keys-out keys")
          .status,
      0);
  KeyList keys = ordinary_keys(19'400, random_);
  for (const std::string& line : lines_of(read("keys"))) {
    if (line.size() > 1 && line[0] != '#') keys.push_back(from_hex(line).value());
  }
  ASSERT_EQ(keys.size(), 20'000U);
  write_table(path("a.sst"), kStockTable, keys);

  const Inspected result = command("a.sst");
  EXPECT_EQ(result.status, 1);
  EXPECT_EQ(result.filter()["name"], "a.sst");
  EXPECT_EQ(result.filter()["flooded"], true);
  EXPECT_EQ(result.filter()["keys"], 20'000);
  const double rate = rate_in_database(path("a.sst"), kStockTable, keys, 1000);
  EXPECT_NEAR(result.filter()["rate"], rate, 0.15 * rate);
  EXPECT_THAT(result.out, HasSubstr("▒█"));
}

TEST_F(Inspect, FlagsKeysThatLeanToSomeBlocksThoughNoneIsFlooded) {
  const auto leans = [&](uint64_t line) { return line % 2 == 0 || !random_.one_in(3); };
  write_table(path("a.sst"), kStockTable, keys_by_line(100'000, 100'000, leans));
  const Inspected result = command("a.sst");
  EXPECT_EQ(result.status, 1);
  EXPECT_EQ(result.filter()["flooded"], false);
  EXPECT_EQ(result.filter()["steered"], true);
}

TEST_F(Inspect, FlagsOnePartitionAmongMany) {
  // Whatever a partition's size, keys whose hash is low go to its first lines.
  KeyList keys = ordinary_keys(50'000, random_);
  const KeyList low = keys_by_line(300, 10'000, [](uint64_t line) { return line == 0; });
  keys.append(low);
  write_table(path("a.sst"), kStockTable + kPartitioned, keys);
  const InspectedFilter filter = only_filter("a.sst");
  EXPECT_EQ(filter.kind, "RocksDB Bloom, partitioned");
  EXPECT_TRUE(filter.flooded);
}

TEST_F(Inspect, PassesHonestTablesOfAllSizes) {
  fs::create_directory(path("db"));
  constexpr int kFiles = 100;
  for (int i = 0; i < kFiles; ++i) {
    const std::string options =
        fmt::format("filter_policy=bloomfilter:{};{}", 1 + random_.below(30),
                    i % 3 == 0   ? kPartitioned
                    : i % 7 == 0 ? "format_version=4"
                                 : "");
    write_table(path(fmt::format("db/{}.sst", i)), options,
                ordinary_keys(std::pow(1.13, i), random_));
  }
  const Inspected result = command("db");
  EXPECT_EQ(result.status, 0) << result.out << result.err;
  EXPECT_EQ(result.json["filters"].size(), size_t{kFiles});
}

TEST_F(Inspect, GivesTheRateThatTheDatabaseMeasures) {
  const KeyList keys = ordinary_keys(30'000, random_);
  for (const std::string& options : std::vector<std::string>{
           kStockTable, kStockTable + kPartitioned, kStockTable + "format_version=4",
           "filter_policy=bloomfilter:3", "filter_policy=bloomfilter:13",
           "filter_policy=ribbonfilter:10", "filter_policy=ribbonfilter:7;" + kPartitioned}) {
    write_table(path("a.sst"), options, keys);
    const InspectedFilter filter = only_filter("a.sst");
    const double rate = rate_in_database(path("a.sst"), options, keys, 1000);
    EXPECT_NEAR(filter.rate, rate, 0.15 * rate) << options;
    EXPECT_EQ(filter.keys, 30'000) << options;
  }
}

TEST_F(Inspect, ExitsOneAboveTheRate) {
  stock_table("a.sst", 10'000);
  EXPECT_EQ(command("a.sst --rate 2%").status, 0);
  const Inspected result = command("a.sst --rate 0.5%");
  EXPECT_EQ(result.status, 1);
  EXPECT_EQ(result.filter()["above_rate"], true);
  EXPECT_EQ(result.filter()["flooded"], false);
}

TEST_F(Inspect, NeverWritesToWhatItReads) {
  fs::create_directories(path("db/inner"));
  stock_table("db/inner/a.sst", 1000);
  write("db/CURRENT", "MANIFEST-000001\n");
  const std::string state = "find db -type f -printf '%p %T@ %s\\n' -exec cksum {} ';'";
  const std::string before = run(state).out;
  EXPECT_EQ(command("db").status, 0);
  for (const char* arguments : {"db/inner/a.sst --json db/inner/a.sst", "db --html db/inner/a.sst",
                                "--json db/CURRENT db/", "--json db/inner/a.sst db/CURRENT"}) {
    const Result result = run(std::string("wilt inspect ") + arguments);
    EXPECT_EQ(result.status, 2) << arguments;
    EXPECT_THAT(result.err, HasSubstr("choose another path")) << arguments;
  }
  EXPECT_EQ(run(state).out, before);
}

TEST_F(Inspect, SaysWhyAFileCannotBeRead) {
  stock_table("whole.sst", 10'000);
  write_table(path("parts.sst"), kStockTable + kPartitioned, ordinary_keys(10'000, random_));
  for (const std::string name : {"whole.sst", "parts.sst"}) {
    std::string bytes = read(name);
    bytes[bytes.size() - 8000] ^= 1;  // in the filter
    write("flipped-" + name, bytes);
  }
  write("cut.sst", read("whole.sst").substr(0, 5000));
  write("empty.sst", "");
  write("notes.txt", "Nothing to see here.\n");
  write("level.ldb", std::string(40, '\0') + "\x57\xfb\x80\x8b\x24\x75\x47\xdb");
  write("cut.wilt", Filter<>(1000, 0.01).save().substr(0, 500));
  write_table(path("bare.sst"), "", ordinary_keys(10, random_));
  run("mkfifo fifo; mkdir nothing");
  for (const auto& [name, cause] :
       std::vector<std::pair<std::string, std::string>>{{"flipped-whole.sst", "checksum"},
                                                        {"flipped-parts.sst", "checksum"},
                                                        {"cut.sst", "damaged"},
                                                        {"empty.sst", "damaged"},
                                                        {"notes.txt", "not a RocksDB table"},
                                                        {"level.ldb", "LevelDB"},
                                                        {"cut.wilt", "cut short"},
                                                        {"bare.sst", "no filter"},
                                                        {"fifo", "not a file"},
                                                        {"nothing", "found no"},
                                                        {"absent", "No such file"}}) {
    const Inspected result = command(name);
    EXPECT_EQ(result.status, 2) << name;
    EXPECT_THAT(result.err, HasSubstr(cause)) << name;
    EXPECT_EQ(result.json["verdict"], "incomplete") << name;
  }
  const Inspected mixed = command("cut.sst whole.sst bare.sst");
  EXPECT_EQ(mixed.status, 2);
  EXPECT_EQ(mixed.filter()["name"], "whole.sst");
  EXPECT_EQ(command("cut.sst whole.sst --rate 0.1%").status, 1);
}

TEST_F(Inspect, PassesOverAnUnfinishedTableOnlyWhileItsDatabaseIsOpen) {
  fs::create_directory(path("db"));
  stock_table("db/1.sst", 1000);
  write("db/2.sst", read("db/1.sst").substr(0, 5000));
  run("mkdir all; ln -s ../db all/linked; ln -s .. db/up");
  EXPECT_EQ(command("db").status, 2);
  const Descriptor lock(open(path("db/LOCK").c_str(), O_RDWR | O_CREAT, 0600));
  ASSERT_EQ(lockf(lock, F_LOCK, 0), 0);
  const Inspected live = command("all");
  EXPECT_EQ(live.status, 0) << live.err;
  EXPECT_EQ(live.json["filters"].size(), 1U);
}

TEST_F(Inspect, FlagsPartitionsWithMoreBitsThanTheirKeysWouldSet) {
  StoredFilter stored{.most_keys = 40'000};
  for (int i = 0; i < 10; ++i) {  // half of the bits are set, as by 5,900 keys with six probes
    stored.parts.push_back(random_.bytes(6400) + std::string("\xff\0\6\0\0", 5));
  }
  EXPECT_TRUE(judge_rocksdb_filter(stored).steered);
  stored.most_keys = 59'000;
  EXPECT_FALSE(judge_rocksdb_filter(stored).shows_chosen_keys());
}

TEST_F(Inspect, AReaderThatCrashesCostsOneFile) {
  stock_table("a.sst", 100);
  stock_table("b.sst", 100);
  fs::create_directories(path("lib/wilt"));
  write("lib/wilt/rocksdb_reader",
        "#!/bin/sh\n[ -e crashed ] || { : >crashed; kill -SEGV $$; }\nexec " +
            shell_command({parts_folder() / "rocksdb_reader"}) + '\n');
  const Result result =
      run("chmod +x lib/wilt/*; mkdir bin; cp \"$(command -v wilt)\" bin; bin/wilt inspect a.sst "
          "b.sst");
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("a.sst: rocksdb_reader crashed"));
  EXPECT_THAT(result.out, HasSubstr("b.sst"));
  write("a.parquet", "PAR1");
  EXPECT_THAT(run("bin/wilt inspect a.parquet").err, HasSubstr("built without its reader"));
}

TEST_F(Inspect, AnyBytesAreJudgedAsARocksDbFilterOrRefused) {
  int judged = 0;
  for (int i = 0; i < 2000; ++i) {
    std::string bytes =
        random_.bytes(random_.one_in(2) ? 64 * random_.below(5) : random_.below(300));
    if (random_.one_in(3)) bytes.assign(bytes.size(), random_.one_in(2) ? '\0' : '\xff');
    for (const uint64_t limit : {8, 4, 12, 1, 1}) bytes += static_cast<char>(random_.below(limit));
    bytes[bytes.size() - 5] -= 2;  // the marks are -1 and -2
    try {
      const double rate = judge_rocksdb_filter({{bytes}, random_.below(100)}).rate;
      ASSERT_TRUE(rate >= 0 && rate <= 1) << to_hex(bytes);
      ++judged;
    } catch (const std::exception& refusal) {
      ASSERT_STRNE(refusal.what(), "");
    }
  }
  EXPECT_GT(judged, 100);
}

TEST_F(Inspect, ReadsEveryDesignThatWiltSavesWithoutItsSeed) {
  const KeyList keys = ordinary_keys(20'000, random_);
  for (const Design design : all_designs()) {
    SCOPED_TRACE(name_of(design));
    for (const uint64_t capacity : {40'000, 20'000, 19'000, 7000}) {
      const Shape shape = shape_for_rate(capacity, 0.01, {design});
      Health health;
      if (is_built_once(design)) {
        Builder builder(seed_);
        builder.add(keys);
        const SealedFilter filter = builder.build(shape);
        filter.save_file(path("saved"));
        health = filter.health();
      } else {
        Filter filter(shape, seed_);
        filter.insert(keys);
        filter.save_file(path("saved"));
        health = filter.health();
      }
      const InspectedFilter filter = only_filter("saved");
      EXPECT_EQ(filter.rate, health.rate);
      EXPECT_NEAR(filter.keys, 20'000, 2000) << capacity;
      EXPECT_FALSE(filter.shows_chosen_keys()) << capacity;
      if (capacity != 19'000) {
        EXPECT_EQ(filter.overfilled, capacity < 19'000);
      }
    }
  }
}

TEST_F(Inspect, FlagsASavedFilterWhoseSeedLeaked) {
  Filter filter(20'000, 0.01, {}, seed_);
  const SipHash hash(seed_);
  for (uint64_t key = 0, stored = 0; stored < 20'000; ++key) {
    if (hash(bytes_of(key)) >> 63 != 0) continue;  // half of the blocks
    filter.insert(key);
    ++stored;
  }
  filter.save_file(path("saved"));
  EXPECT_TRUE(only_filter("saved").steered);
  EXPECT_EQ(command("saved").status, 1);
}

TEST_F(Inspect, ReadsEachFilterOfAParquetFile) {
  if (run("command -v write_parquet").status != 0) GTEST_SKIP() << "Arrow is not installed";
  ParquetFilter same(12'000, 0.01);
  std::string chosen;
  for (int i = 1; i <= 12'000; ++i) same.insert(std::to_string(i));
  for (int i = 0, found = 0; found < 150; ++i) {
    const std::string key = "user:" + std::to_string(i);
    if (weak::Xxh64(Seed::known({}))(key) >> 54 != 0) continue;
    chosen += key + '\n';
    ++found;
  }
  write("chosen", chosen);
  run(R"(seq 12000 | write_parquet honest.parquet 12000
(seq 12000; seq 12000) | write_parquet repeats.parquet 12000
seq 100000 | write_parquet small.parquet 1000
(seq 11850; cat chosen) | write_parquet flooded.parquet 12000
head -c 20000 honest.parquet >cut.parquet)");

  const Inspected honest = command("honest.parquet repeats.parquet small.parquet");
  EXPECT_EQ(honest.status, 0) << honest.out << honest.err;
  ASSERT_EQ(honest.json["filters"].size(), 6U);
  EXPECT_EQ(honest.filter(1)["name"], "honest.parquet: row group 1, column key");
  ASSERT_EQ(honest.filter()["bytes"], same.shape().bytes());
  EXPECT_EQ(honest.filter()["rate"], same.health().rate);
  EXPECT_NEAR(honest.filter(2)["keys"], 12'000, 300);
  EXPECT_GT(honest.filter(4)["rate"], 0.9);
  EXPECT_EQ(command("flooded.parquet").filter()["flooded"], true);
  EXPECT_THAT(command("cut.parquet").err, HasSubstr("damaged"));
}

}  // namespace
}  // namespace wilt
