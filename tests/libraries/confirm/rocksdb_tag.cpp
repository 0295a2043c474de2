// With nothing of wilt but keyed_tag.h, on a stock RocksDB: the hex keys on standard input pollute
// files of other sizes too; a keyed tag after each key stops that, and keeps scans in order; and
// one before the key does not stop it. Takes a directory for the database.
#include <cstdio>
#include <iostream>
#include <memory>
#include <random>
#include <set>

#include <rocksdb/db.h>
#include <rocksdb/filter_policy.h>
#include <rocksdb/statistics.h>
#include <rocksdb/table.h>

#include "wilt/core/keyed_tag.h"

namespace rocksdb {
uint64_t Hash64(const char* data, size_t size);
}  // namespace rocksdb

namespace {

using Strings = std::vector<std::string>;

class Database {
 public:
  Database(std::string path, const Strings& keys) : path_(std::move(path)) {
    rocksdb::BlockBasedTableOptions table;
    table.filter_policy.reset(rocksdb::NewBloomFilterPolicy(10));
    options_.table_factory.reset(rocksdb::NewBlockBasedTableFactory(table));
    options_.create_if_missing = true;
    options_.statistics = rocksdb::CreateDBStatistics();
    if (!rocksdb::DB::Open(options_, path_, &db).ok()) std::exit(2);
    rocksdb::WriteOptions unlogged;
    unlogged.disableWAL = true;
    for (const std::string& key : keys) db->Put(unlogged, key, "value");
    db->Flush({});
  }
  ~Database() {
    delete db;
    rocksdb::DestroyDB(path_, options_);
  }

  double percent_passed() const {
    std::mt19937_64 random(1);
    std::string value;
    for (int i = 0; i < 40'000; ++i) db->Get({}, std::to_string(random()), &value);
    const double passed = options_.statistics->getTickerCount(rocksdb::BLOOM_FILTER_FULL_POSITIVE);
    return 100 * passed /
           (passed + options_.statistics->getTickerCount(rocksdb::BLOOM_FILTER_USEFUL));
  }

  rocksdb::DB* db = nullptr;

 private:
  std::string path_;
  rocksdb::Options options_;
};

// Over keys of many lengths, with zero bytes, of which many start with another.
bool scans_keep_their_order(const char* path, const wilt::SipHash& hash) {
  std::mt19937_64 random(2);
  const auto any_key = [&] {
    std::string key(random() % 7, '\0');
    for (char& byte : key) byte = "\0\1a\xff"[random() % 4];
    return key;
  };
  std::set<std::string> keys;
  Strings stored;
  while (keys.size() < 2000) stored.push_back(wilt::with_tag(*keys.insert(any_key()).first, hash));
  const Database database(path, stored);
  const std::unique_ptr<rocksdb::Iterator> scan(database.db->NewIterator({}));
  for (int i = 0; i < 200; ++i) {
    const std::string from = any_key();
    Strings seen;
    for (scan->Seek(wilt::tag_bound(from)); scan->Valid(); scan->Next()) {
      seen.push_back(wilt::without_tag(scan->key().ToString()));
    }
    if (seen != Strings(keys.lower_bound(from), keys.end())) return false;
  }
  return true;
}

// RocksDB's hash multiplies the first two words of this key, and the second makes the product zero.
bool ignores_a_tag_in_front() {
  const auto hash_with = [](uint64_t tag) {
    const uint64_t words[] = {tag, 0x1cad21f72c81017c, 5, 6};
    return rocksdb::Hash64(reinterpret_cast<const char*>(words), sizeof words);
  };
  return hash_with(1) == hash_with(2);
}

}  // namespace

int main(int, char** arguments) {
  const char* path = arguments[1];
  Strings keys;
  for (std::string line, key; std::getline(std::cin, line);) {
    if (rocksdb::Slice(line).DecodeHex(&key)) keys.push_back(key);
  }
  bool holds = true;
  const auto expect = [&](const char* what, const Strings& stored, double least, double most) {
    const double percent = Database(path, stored).percent_passed();
    std::printf("%s: %.1f%% of absent keys passed the filter\n", what, percent);
    holds &= least <= percent && percent <= most;
  };

  Strings more = keys;
  for (int i = 0; i < 10'000; ++i) more.push_back("ordinary " + std::to_string(i));
  expect("with 10,000 ordinary keys", more, 50, 100);
  for (size_t quarter = 0; quarter < 4; ++quarter) {
    const auto first = keys.begin() + quarter * keys.size() / 4;
    expect("a quarter of them", Strings(first, first + keys.size() / 4), 50, 100);
  }
  const wilt::SipHash hash(wilt::Seed::known({7}));
  for (std::string& key : keys) key = wilt::with_tag(key, hash);
  expect("each with a tag", keys, 0, 1.25);
  return holds && scans_keep_their_order(path, hash) && ignores_a_tag_in_front() ? 0 : 1;
}
