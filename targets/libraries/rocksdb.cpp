// RocksDB's Bloom and Ribbon filters. Their builders are not public, so each filter is the one
// table file of a database in memory, and its answers are read from the database's own counters.
#include <memory>
#include <mutex>
#include <stdexcept>
#include <utility>

#include <rocksdb/db.h>
#include <rocksdb/filter_policy.h>
#include <rocksdb/perf_context.h>
#include <rocksdb/sst_file_writer.h>
#include <rocksdb/table.h>

#include "wilt/targets/adapter.h"
#include "wilt/targets/libraries/bits_option.h"
#include "wilt/targets/libraries/rocksdb_model.h"
#include "wilt/targets/libraries/sorted_keys.h"

namespace wilt {
namespace {

BitsOption<double> bits_option;
bool is_ribbon = false;

void check(const rocksdb::Status& status) {
  if (!status.ok()) throw std::runtime_error("RocksDB: " + status.ToString());
}

// Each has a filter policy of its own, since a policy may size a filter by those that it made
// before.
std::shared_ptr<rocksdb::TableFactory> table_factory() {
  rocksdb::BlockBasedTableOptions table;
  table.filter_policy.reset(is_ribbon ? rocksdb::NewRibbonFilterPolicy(bits_option.bits())
                                      : rocksdb::NewBloomFilterPolicy(bits_option.bits()));
  table.no_block_cache = true;  // so that every read of a block is counted
  return std::shared_ptr<rocksdb::TableFactory>(rocksdb::NewBlockBasedTableFactory(table));
}

// A database that holds one table file at most.
class Database {
 public:
  Database() {
    options_.table_factory = table_factory();
    options_.env = memory_.get();
    options_.create_if_missing = true;
    // With more levels, a key outside the file's range would never reach the filter.
    options_.compaction_style = rocksdb::kCompactionStyleUniversal;
    options_.num_levels = 1;
    options_.compression = rocksdb::kNoCompression;
    options_.info_log_level = rocksdb::HEADER_LEVEL;
    options_.max_manifest_file_size = 1 << 20;
    options_.max_file_opening_threads = 1;
    rocksdb::DB* opened = nullptr;
    check(rocksdb::DB::Open(options_, "/wilt", &opened));
    db_.reset(opened);
    reading_.read_tier = rocksdb::kBlockCacheTier;
  }

  void fill(Keys keys) {
    const std::string path = "/wilt/draft";
    options_.table_factory = table_factory();
    rocksdb::SstFileWriter writer(rocksdb::EnvOptions(), options_);
    check(writer.Open(path));
    for_each_sorted(keys, [&](Key key) { check(writer.Put(key, "")); });
    check(writer.Finish());
    rocksdb::IngestExternalFileOptions how;
    how.move_files = true;
    how.write_global_seqno = false;
    check(db_->IngestExternalFile({path}, how));
  }

  // KeyMayExist's own result also reflects the index, which rules out keys past the last one.
  bool filter_passes(Key key) {
    rocksdb::SetPerfLevel(rocksdb::kEnableCount);
    const uint64_t& passes = rocksdb::get_perf_context()->bloom_sst_hit_count;
    const uint64_t before = passes;
    std::string value;
    db_->KeyMayExist(reading_, key, &value);
    return passes != before;
  }

  uint64_t blocks_read_to_get(Key key) {
    rocksdb::SetPerfLevel(rocksdb::kEnableCount);
    const uint64_t& reads = rocksdb::get_perf_context()->block_read_count;
    const uint64_t before = reads;
    std::string value;
    const rocksdb::Status status = db_->Get({}, key, &value);
    if (!status.IsNotFound()) check(status);
    return reads - before;
  }

  // The filter block follows the data blocks, and ends in five bytes that describe it.
  std::string filter_bits() {
    rocksdb::TablePropertiesCollection tables;
    check(db_->GetPropertiesOfAllTables(&tables));
    const auto& [path, table] = *tables.begin();
    std::unique_ptr<rocksdb::RandomAccessFile> file;
    check(memory_->NewRandomAccessFile(path, &file, rocksdb::EnvOptions()));
    std::string scratch(table->filter_size - 5, '\0');
    rocksdb::Slice bits;
    check(file->Read(table->data_size, scratch.size(), &bits, scratch.data()));
    return bits.ToString();
  }

  bool drop_table() {
    std::vector<rocksdb::LiveFileMetaData> files;
    db_->GetLiveFilesMetaData(&files);
    return files.size() == 1 && db_->DeleteFile(files[0].name).ok();
  }

 private:
  std::unique_ptr<rocksdb::Env> memory_{rocksdb::NewMemEnv(rocksdb::Env::Default())};
  rocksdb::Options options_;
  rocksdb::ReadOptions reading_;
  std::unique_ptr<rocksdb::DB> db_;
};

// Opening a database costs many times what a small table does, so emptied ones are used again.
class Spares {
 public:
  // Never destroyed, because RocksDB's own statics may go first.
  static Spares& all() {
    static auto* const spares = new Spares;
    return *spares;
  }

  std::unique_ptr<Database> take() {
    const std::lock_guard lock(mutex_);
    if (empty_.empty()) return std::make_unique<Database>();
    std::unique_ptr<Database> database = std::move(empty_.back());
    empty_.pop_back();
    return database;
  }

  void give(std::unique_ptr<Database> database) {
    const std::lock_guard lock(mutex_);
    if (database->drop_table()) empty_.push_back(std::move(database));
  }

 private:
  std::mutex mutex_;
  std::vector<std::unique_ptr<Database>> empty_;
};

class RocksDb {
 public:
  static constexpr uint32_t promises = WILT_CONCURRENT_LOOKUPS;

  static bool configure(std::string_view name, std::string_view value) {
    if (name != "filter") return name == "bits" && bits_option.parse(value);
    is_ribbon = value == "ribbon";
    return is_ribbon || value == "bloom";
  }

  RocksDb(uint64_t capacity, double rate, const Seed&) : model_(capacity, bits_option.bits()) {
    constexpr double kMostBits = 3e10;  // a filter has under 2^32 bytes
    if (!bits_option.allows(rate) || capacity == 0 || capacity * bits_option.bits() > kMostBits) {
      throw std::invalid_argument("not a documented setting");
    }
  }
  ~RocksDb() {
    if (database_) Spares::all().give(std::move(database_));
  }

  bool insert(Key key) {
    if (!sealed_) keys_.push_back(key);
    return !sealed_;
  }

  bool seal() {
    sealed_ = true;
    if (keys_.empty()) return true;  // a table cannot be empty
    database_ = Spares::all().take();
    database_->fill(std::exchange(keys_, {}));
    return true;
  }

  bool contains(Key key) { return database_ && database_->filter_passes(key); }
  uint64_t storage_reads(Key key) { return database_ ? database_->blocks_read_to_get(key) : 0; }
  double rate() { return bits_option.promise(); }
  std::string save() { return database_ ? database_->filter_bits() : ""; }
  void locate(Key key, std::vector<uint64_t>& bits) { model_.locate(key, bits); }
  std::string craft(Key like, uint64_t place, uint64_t nonce) {
    return model_.craft(like, place, nonce);
  }

 private:
  RocksModel model_;
  KeyList keys_;
  bool sealed_ = false;
  std::unique_ptr<Database> database_;
};

}  // namespace
}  // namespace wilt

// The model is of the Bloom filter alone.
extern "C" void* wilt_resolve(const char* name) {
  const std::string_view wanted = name;
  if (wanted == "wilt_rate" && !wilt::bits_option.is_given()) return nullptr;
  if ((wanted == "wilt_locate" || wanted == "wilt_craft") && wilt::is_ribbon) return nullptr;
  return wilt::resolve<wilt::RocksDb>(name);
}
