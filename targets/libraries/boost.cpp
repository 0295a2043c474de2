// Boost.Bloom over strings, in 512-bit blocks, sized by its own rule.
#include <stdexcept>

#include <boost/bloom/block.hpp>
#include <boost/bloom/filter.hpp>

#include "wilt/targets/adapter.h"

namespace wilt {
namespace {

// The number of probes is part of the type. Seven suit a rate of 1%, and other rates cost memory.
using Filter = boost::bloom::filter<Key, 1, boost::bloom::block<uint64_t[8], 7>>;

class Boost {
 public:
  Boost(uint64_t capacity, double rate, const Seed&) : filter_(capacity, rate) {}

  static Boost load(std::string_view bytes, const Seed&) {
    Filter filter(8 * bytes.size());
    if (filter.array().size() != bytes.size()) throw std::invalid_argument("not whole blocks");
    std::copy(bytes.begin(), bytes.end(), filter.array().begin());
    return Boost(std::move(filter));
  }

  void insert(Key key) { filter_.insert(key); }
  bool contains(Key key) { return filter_.may_contain(key); }
  void clear() { filter_.clear(); }
  std::string_view save() {
    return {reinterpret_cast<const char*>(filter_.array().data()), filter_.array().size()};
  }

  bool merge(Boost& from) {
    if (filter_.capacity() != from.filter_.capacity()) return false;
    filter_ |= from.filter_;
    return true;
  }

  // The hash picks a block. Multiplied on, it gives six probes of nine bits; mixed again, a
  // seventh.
  void locate(Key key, std::vector<uint64_t>& bits) {
    uint64_t hash = filter_.hash_function()(key) | 1;
    const uint64_t block = static_cast<__uint128_t>(hash) * (filter_.capacity() / 512) >> 64;
    const auto probe = [&](uint64_t x) { bits.push_back(512 * block + x % 8 * 64 + x / 8 % 64); };
    hash *= 0xf1357aea2e62a9c5;
    for (int i = 1; i <= 6; ++i) probe(hash >> 9 * i);
    probe(boost::bloom::detail::mulx64(hash) >> 9);
  }

 private:
  explicit Boost(Filter filter) : filter_(std::move(filter)) {}

  Filter filter_;
};

}  // namespace
}  // namespace wilt

WILT_PLUGIN(wilt::Boost)
