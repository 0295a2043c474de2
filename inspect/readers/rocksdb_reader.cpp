// Reads the filters of RocksDB's table files. RocksDB opens a table, checks the filter's checksum,
// and hands the bytes to the table's filter policy, which here sends them on. No database is
// opened, so nothing is locked or logged.
#include <memory>
#include <stdexcept>

#include <rocksdb/cache.h>
#include <rocksdb/filter_policy.h>
#include <rocksdb/sst_file_reader.h>
#include <rocksdb/table.h>
#include <rocksdb/version.h>

#include "wilt/inspect/readers/records.h"

namespace wilt {
namespace {

class SendingPolicy final : public rocksdb::FilterPolicy {
 public:
  const char* Name() const override { return "wilt"; }
  const char* CompatibilityName() const override { return builtin_->CompatibilityName(); }

  rocksdb::FilterBitsBuilder* GetBuilderWithContext(
      const rocksdb::FilterBuildingContext&) const override {
    return nullptr;
  }

  rocksdb::FilterBitsReader* GetFilterBitsReader(const rocksdb::Slice& bytes) const override {
    send_record(ReaderRecord::part, {bytes.data(), bytes.size()});
    has_sent = true;
    return builtin_->GetFilterBitsReader(bytes);
  }

  mutable bool has_sent = false;

 private:
  // It reads every kind of Bloom and Ribbon filter, whatever its own size.
  std::unique_ptr<const rocksdb::FilterPolicy> builtin_{rocksdb::NewBloomFilterPolicy(10)};
};

void check(const rocksdb::Status& status) {
  if (status.ok()) return;
  throw std::runtime_error("it is damaged, unfinished or too new for RocksDB " +
                           rocksdb::GetRocksVersionAsString() +
                           ", which wilt was built with: " + status.ToString());
}

void read_table(const std::string& path) {
  constexpr size_t kCacheBytes = 1 << 20;  // without a cache, partitions are not read on opening
  const auto policy = std::make_shared<SendingPolicy>();
  rocksdb::BlockBasedTableOptions table;
  table.filter_policy = policy;
  table.block_cache = rocksdb::NewLRUCache(kCacheBytes, 0);
  rocksdb::Options options;
  options.table_factory.reset(rocksdb::NewBlockBasedTableFactory(table));
  rocksdb::SstFileReader reader(options);
  check(reader.Open(path));

  const auto properties = reader.GetTableProperties();
  if (policy->has_sent)
    return send_record(ReaderRecord::filter, "", properties->num_filter_entries);
  // RocksDB goes on without a filter, or the properties, if it cannot read them.
  const bool has_properties = properties && !properties->comparator_name.empty();
  if (has_properties && properties->filter_size == 0) return;
  check(reader.VerifyChecksum());
  if (!has_properties) throw std::runtime_error("it is damaged: its properties cannot be read");
  throw std::runtime_error(
      "its filter is of the obsolete kind with one for each block, or of a "
      "policy that is not RocksDB's own: " +
      properties->filter_policy_name);
}

}  // namespace
}  // namespace wilt

int main() { wilt::read_each_file(wilt::read_table); }
