#include "wilt/tests/inspect/tables.h"

#include <rocksdb/convenience.h>
#include <rocksdb/db.h>
#include <rocksdb/sst_file_writer.h>
#include <rocksdb/statistics.h>

#include "wilt/base/text.h"
#include "wilt/targets/libraries/sorted_keys.h"

namespace wilt {
namespace {

void check(const rocksdb::Status& status) {
  if (!status.ok()) throw std::runtime_error(status.ToString());
}

rocksdb::Options options_for(const std::string& table) {
  rocksdb::Options options;
  check(rocksdb::GetOptionsFromString({}, "block_based_table_factory={" + table + "}", &options));
  options.compression = rocksdb::kNoCompression;
  return options;
}

}  // namespace

KeyList ordinary_keys(uint64_t count, Random& random) {
  const std::string prefix = random.bytes(4);
  KeyList keys;
  for (uint32_t i = 0; i < count; ++i) {
    const uint32_t big_endian = __builtin_bswap32(i);
    keys.push_back(prefix + std::string(reinterpret_cast<const char*>(&big_endian), sizeof i));
  }
  return keys;
}

void write_table(const std::string& path, const std::string& options, Keys keys,
                 size_t value_bytes) {
  rocksdb::SstFileWriter writer(rocksdb::EnvOptions(), options_for(options));
  check(writer.Open(path));
  const std::string value(value_bytes, 'v');
  for_each_sorted(keys, [&](Key key) { check(writer.Put(key, value)); });
  check(writer.Finish());
}

double rate_in_database(const std::string& path, const std::string& options, Keys stored,
                        uint64_t hits) {
  constexpr int kLookupsBetweenLooks = 1000;
  rocksdb::Options all = options_for(options);
  all.create_if_missing = true;
  all.statistics = rocksdb::CreateDBStatistics();
  // With more levels, a key outside the file's range would never reach the filter.
  all.compaction_style = rocksdb::kCompactionStyleUniversal;
  all.num_levels = 1;
  rocksdb::DB* opened = nullptr;
  check(rocksdb::DB::Open(all, path + ".db", &opened));
  std::unique_ptr<rocksdb::DB> db(opened);
  check(db->IngestExternalFile({path}, {}));

  Random random(hits);
  uint64_t lookups = 0, passed = 0;
  for (std::string value; passed < hits; lookups += kLookupsBetweenLooks) {
    for (int i = 0; i < kLookupsBetweenLooks; ++i) {
      db->Get({}, std::string(stored[random.below(stored.size())]) + random.bytes(6), &value);
    }
    passed = all.statistics->getTickerCount(rocksdb::BLOOM_FILTER_FULL_POSITIVE);
  }
  db.reset();
  check(rocksdb::DestroyDB(path + ".db", all));
  return 1.0 * passed / lookups;
}

}  // namespace wilt
