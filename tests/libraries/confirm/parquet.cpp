// Without wilt: Arrow's sizing misses its rate where rounding up to a power of two adds nothing.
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

}  // namespace

int main() { return rate_of(100'000) < 0.0125 && rate_of(108'000) > 0.0125 ? 0 : 1; }
