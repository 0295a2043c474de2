// Arrow accepts the bitsets that wilt::ParquetFilter writes, and it reads Arrow's.
#include <cstdio>

#include <arrow/buffer.h>
#include <arrow/io/memory.h>
#include <parquet/bloom_filter.h>

#include "wilt/core/parquet.h"

namespace {

// Each key goes in as an INT64, an INT32 and a BYTE_ARRAY.
std::array<uint64_t, 3> hashes_of(const parquet::BloomFilter& filter, int32_t key) {
  const std::string text = std::to_string(key);
  const parquet::ByteArray bytes(text);
  return {filter.Hash(int64_t{key}), filter.Hash(key), filter.Hash(&bytes)};
}

bool arrow_reads_ours(int32_t count) {
  wilt::ParquetFilter ours(3 * count, 0.01);
  for (int32_t key = -1; key < count - 1; ++key) {
    ours.insert(int64_t{key});
    ours.insert(wilt::bytes_of<int32_t>(key));
    ours.insert(std::to_string(key));
  }
  const std::string bitset = wilt::parquet_bitset(ours);
  parquet::BlockSplitBloomFilter theirs;
  theirs.Init(reinterpret_cast<const uint8_t*>(bitset.data()), bitset.size());
  bool agree = true;
  for (int32_t key = -1; key < 2 * count; ++key) {
    for (const uint64_t hash : hashes_of(theirs, key))
      agree &= key >= count - 1 || theirs.FindHash(hash);
    agree &= theirs.FindHash(theirs.Hash(int64_t{key})) == ours.may_contain(int64_t{key});
  }
  return agree;
}

bool we_read_arrows(int32_t count) {
  parquet::BlockSplitBloomFilter theirs;
  theirs.Init(parquet::BlockSplitBloomFilter::OptimalNumOfBytes(3 * count, 0.01));
  for (int32_t key = 0; key < count; ++key) {
    for (const uint64_t hash : hashes_of(theirs, key)) theirs.InsertHash(hash);
  }
  const auto stream = arrow::io::BufferOutputStream::Create().ValueOrDie();
  theirs.WriteTo(stream.get());
  const std::string written = stream->Finish().ValueOrDie()->ToString();
  const auto ours =
      wilt::ParquetFilter::from_bitset(written.substr(written.size() - theirs.GetBitsetSize()));
  bool found = true;
  for (int32_t key = 0; key < count; ++key) {
    found &= ours.may_contain(int64_t{key}) && ours.may_contain(wilt::bytes_of<int32_t>(key)) &&
             ours.may_contain(std::to_string(key));
  }
  return found;
}

}  // namespace

int main() {
  for (const int32_t count : {1, 30, 1000, 36'000}) {
    if (arrow_reads_ours(count) && we_read_arrows(count)) continue;
    std::printf("Arrow and wilt disagree on %d keys\n", count);
    return 1;
  }
}
