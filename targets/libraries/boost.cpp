// Boost.Bloom over strings, in 512-bit blocks, sized by its own rule. It has no model here: wilt
// learns its layout from the saved bytes.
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

 private:
  explicit Boost(Filter filter) : filter_(std::move(filter)) {}

  Filter filter_;
};

}  // namespace
}  // namespace wilt

WILT_PLUGIN(wilt::Boost)
