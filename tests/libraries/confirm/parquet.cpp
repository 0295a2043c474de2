// Without wilt: Arrow's sizing misses its rate where rounding up to a power of two adds nothing.
// It also takes one of a pair of twins for the other.
#include <cstdio>

#include <parquet/bloom_filter.h>

namespace {

double rate_of(int64_t capacity) {
  parquet::BlockSplitBloomFilter filter;
  filter.Init(parquet::BlockSplitBloomFilter::OptimalNumOfBytes(capacity, 0.01));
  for (int64_t key = 0; key < capacity; ++key) filter.InsertHash(filter.Hash(key));
  int hits = 0;
  for (int64_t key = -1'000'000; key < 0; ++key) hits += filter.FindHash(filter.Hash(key));
  std::printf("%.2f%% for %ld keys at 1%%\n", hits / 1e4, capacity);
  return hits / 1e6;
}

bool confuses_twins() {
  const parquet::ByteArray one("\xa2\xbc\x36\x21\xb4\x34\x60\x95\x91\x75\x61\x86\x38\x34\x63\xfc");
  const parquet::ByteArray other(
      "\xc2\xaf\x35\x89\xb6\x7f\xe8\xb5\x91\x75\x61\x86\xe7\x7f\xf0\x12");
  parquet::BlockSplitBloomFilter filter;
  filter.Init(1024);
  filter.InsertHash(filter.Hash(&one));
  return filter.FindHash(filter.Hash(&other));
}

}  // namespace

int main() {
  return confuses_twins() && rate_of(100'000) < 0.0125 && rate_of(108'000) > 0.0125 ? 0 : 1;
}
