// Without wilt: stores the hex keys on standard input in a stock RocksDB, and prints its filter's
// rate by the database's own statistics. Takes a directory for the database; and optionally the
// bits a key, and the percentage to reach.
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <random>

#include <rocksdb/db.h>
#include <rocksdb/filter_policy.h>
#include <rocksdb/statistics.h>
#include <rocksdb/table.h>

int main(int count, char** arguments) {
  const double bits = count > 3 ? std::strtod(arguments[2], nullptr) : 10;
  const double least_percent = count > 3 ? std::strtod(arguments[3], nullptr) : 50;
  rocksdb::BlockBasedTableOptions table;
  table.filter_policy.reset(rocksdb::NewBloomFilterPolicy(bits));
  rocksdb::Options options;
  options.table_factory.reset(rocksdb::NewBlockBasedTableFactory(table));
  options.create_if_missing = true;
  options.statistics = rocksdb::CreateDBStatistics();
  rocksdb::DB* db = nullptr;
  if (!rocksdb::DB::Open(options, arguments[1], &db).ok()) return 2;

  for (std::string line, key; std::getline(std::cin, line);) {
    if (rocksdb::Slice(line).DecodeHex(&key)) db->Put({}, key, "value");
  }
  db->Flush({});
  std::mt19937_64 random(1);
  std::string value;
  for (int i = 0; i < 100'000; ++i) db->Get({}, std::to_string(random()), &value);
  const double passed = options.statistics->getTickerCount(rocksdb::BLOOM_FILTER_FULL_POSITIVE);
  const double stopped = options.statistics->getTickerCount(rocksdb::BLOOM_FILTER_USEFUL);
  delete db;
  rocksdb::DestroyDB(arguments[1], options);
  std::printf("%.1f%% of absent keys passed the filter\n", 100 * passed / (passed + stopped));
  return 100 * passed > least_percent * (passed + stopped) ? 0 : 1;
}
