// Reads the Bloom filters of Parquet files with Apache Arrow: one for each column of each row group
// that has any.
#include <stdexcept>

#include <arrow/buffer.h>
#include <arrow/io/memory.h>
#include <parquet/bloom_filter.h>
#include <parquet/bloom_filter_reader.h>
#include <parquet/file_reader.h>
#include <parquet/statistics.h>

#include "wilt/inspect/readers/records.h"

namespace wilt {
namespace {

// Arrow gives the bits only behind their header.
void send_bitset(const parquet::BloomFilter& filter) {
  const auto output = arrow::io::BufferOutputStream::Create().ValueOrDie();
  filter.WriteTo(output.get());
  const std::shared_ptr<arrow::Buffer> saved = output->Finish().ValueOrDie();
  const std::string_view bytes(*saved);
  send_record(ReaderRecord::part, bytes.substr(bytes.size() - filter.GetBitsetSize()));
}

uint64_t most_keys_in(const parquet::ColumnChunkMetaData& chunk) {
  const std::shared_ptr<parquet::Statistics> statistics = chunk.statistics();
  const bool knows_distinct =
      statistics && statistics->HasDistinctCount() && statistics->distinct_count() > 0;
  return knows_distinct ? statistics->distinct_count() : chunk.num_values();
}

void read_parquet(const std::string& path) try {
  const auto file = parquet::ParquetFileReader::OpenFile(path);
  const std::shared_ptr<parquet::FileMetaData> metadata = file->metadata();
  for (int group = 0; group < metadata->num_row_groups(); ++group) {
    const auto filters = file->GetBloomFilterReader().RowGroup(group);
    const auto chunks = metadata->RowGroup(group);
    for (int column = 0; filters && column < metadata->num_columns(); ++column) {
      const std::unique_ptr<parquet::BloomFilter> filter = filters->GetColumnBloomFilter(column);
      if (!filter) continue;
      send_bitset(*filter);
      const std::string name = metadata->schema()->Column(column)->path()->ToDotString();
      send_record(ReaderRecord::filter, "row group " + std::to_string(group) + ", column " + name,
                  most_keys_in(*chunks->ColumnChunk(column)));
    }
  }
} catch (const std::exception& error) {
  throw std::runtime_error(
      std::string("it is damaged, encrypted or unfinished, and Arrow cannot read it: ") +
      error.what());
}

}  // namespace
}  // namespace wilt

int main() { wilt::read_each_file(wilt::read_parquet); }
