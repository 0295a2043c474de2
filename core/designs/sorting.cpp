#include "wilt/core/designs/sorting.h"

#include <algorithm>

#include "wilt/core/detail/parallel.h"
#include "wilt/core/detail/words.h"

namespace wilt::detail {
namespace {

// The top byte of the product cuts the hashes into parts, which threads sort apart.
constexpr unsigned kPartBits = 8, kParts = 1 << kPartBits;

void sort_range(uint64_t* first, uint64_t* last, uint64_t factor) {
  std::sort(first, last, [=](uint64_t a, uint64_t b) { return a * factor < b * factor; });
}

void sort_part(std::span<const uint64_t> from, uint64_t* to, uint64_t factor) {
  constexpr size_t kMostRuns = 1 << 20;  // so that their starts take little memory
  const size_t runs = std::min(from.size(), kMostRuns);
  const auto starts =
      group(from, to, runs, [=](uint64_t hash) { return scale(hash * factor << kPartBits, runs); });
  for (size_t run = 0; run < runs; ++run) {
    if (starts[run + 1] - starts[run] > 1)
      sort_range(to + starts[run], to + starts[run + 1], factor);
  }
}

void sort_in_parts(std::vector<uint64_t>& hashes, uint64_t factor) {
  std::vector<uint64_t> parted(hashes.size());
  const auto starts = group(hashes, parted.data(), kParts,
                            [=](uint64_t hash) { return hash * factor >> (64 - kPartBits); });
  for_each_index(kParts, workers_for(hashes.size()), [&](size_t part, unsigned) {
    const size_t first = starts[part], count = starts[part + 1] - first;
    if (count > 0) sort_part({&parted[first], count}, &hashes[first], factor);
  });
}

}  // namespace

unsigned workers_for(size_t keys) {
  constexpr size_t kWorthThreads = 20'000;  // starting one costs as much as a few thousand keys
  return keys < kWorthThreads ? 1 : core_count();
}

void sort_by_product(std::vector<uint64_t>& hashes, uint64_t factor) {
  if (hashes.size() <= kParts) {
    sort_range(hashes.data(), hashes.data() + hashes.size(), factor);
  } else {
    sort_in_parts(hashes, factor);
  }
  hashes.erase(std::unique(hashes.begin(), hashes.end()), hashes.end());
}

}  // namespace wilt::detail
