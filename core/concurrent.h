// A Filter that any number of threads may insert into and ask at once, with no lock.
//
// Only clear() and assignment must not overlap another call. A key is found by every lookup, save,
// copy or merge that starts after its insert has returned. Threads that test_and_insert() one new
// key at once may all be told that it was absent.
#pragma once

#include "wilt/core/filter.h"

namespace wilt {

template <SeededHash Hash = SipHash>
class ConcurrentFilter : public Filter<Hash> {
 public:
  ConcurrentFilter(uint64_t capacity, double rate, const Options& options = {},
                   const Seed& seed = Seed::secret())
      : ConcurrentFilter(Filter<Hash>(capacity, rate, options, seed)) {}

  explicit ConcurrentFilter(const Shape& shape, const Seed& seed = Seed::secret())
      : ConcurrentFilter(Filter<Hash>(shape, seed)) {}

  // The two kinds set the same bits, and read each other's files.
  explicit ConcurrentFilter(Filter<Hash> filter) : Filter<Hash>(std::move(filter)) {
    this->storage_.make_concurrent();
  }

  static ConcurrentFilter load(std::string_view bytes, const Seed& seed) {
    return ConcurrentFilter(Filter<Hash>::load(bytes, seed));
  }
  static ConcurrentFilter load(std::istream& in, const Seed& seed) {
    return ConcurrentFilter(Filter<Hash>::load(in, seed));
  }
  static ConcurrentFilter load_file(const std::filesystem::path& path, const Seed& seed) {
    return ConcurrentFilter(Filter<Hash>::load_file(path, seed));
  }
};

}  // namespace wilt
