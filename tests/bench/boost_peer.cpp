// Boost.Bloom at its best: bulk calls, and huge pages wherever wilt has them.
#include <cstdlib>
#include <memory>

#include <boost/bloom.hpp>
#include <boost/iterator/counting_iterator.hpp>
#include <boost/iterator/transform_iterator.hpp>
#include <sodium.h>
#include <sys/mman.h>

#include "wilt/core/detail/words.h"
#include "wilt/tests/bench/subject.h"

namespace wilt::bench {
namespace {

template <class T>
struct HugePages {
  using value_type = T;

  HugePages() = default;
  template <class Other>
  HugePages(const HugePages<Other>&) {}

  T* allocate(size_t count) {
    constexpr size_t kPage = 2 << 20;
    const size_t size = detail::divide_up(count * sizeof(T), kPage) * kPage;
    void* memory = std::aligned_alloc(kPage, size);
    if (count * sizeof(T) >= kPage) madvise(memory, size, MADV_HUGEPAGE);
    return static_cast<T*>(memory);
  }
  void deallocate(T* memory, size_t) { std::free(memory); }
  bool operator==(const HugePages&) const = default;
};

struct ReferenceSipHash {
  using is_avalanching = std::true_type;

  size_t operator()(Key key) const {
    static constexpr uint8_t kSeed[16] = {1, 2, 3};
    uint8_t hash[8];
    crypto_shorthash_siphash24(hash, reinterpret_cast<const uint8_t*>(key.data()), key.size(),
                               kSeed);
    return load_word(hash);
  }
  size_t operator()(uint64_t key) const { return (*this)(bytes_of(key)); }
};

struct KeyAt {
  const Keys* keys;
  const Key& operator()(size_t i) const { return key = (*keys)[i]; }
  mutable Key key;
};

auto begin_of(const Keys& keys, uint64_t) {
  return reinterpret_cast<const uint64_t*>(keys.bytes());
}
auto begin_of(const Keys& keys, Key) {
  return boost::make_transform_iterator(boost::counting_iterator<size_t>(0), KeyAt{&keys, {}});
}

template <class Value, class Layout, class Hash = boost::hash<Value>>
Subject make(uint64_t capacity) {
  using Filter = boost::bloom::filter<Value, 1, Layout, 0, Hash, HugePages<unsigned char>>;
  const auto shared = std::make_shared<Filter>(capacity * kBitsPerKey);
  return {[=](Keys keys) {
            const auto first = begin_of(keys, Value());
            shared->insert(first, first + keys.size());
          },
          [=](Keys keys) {
            Filter& filter = *shared;
            auto key = begin_of(keys, Value());
            for (size_t left = keys.size(); left > 0; --left, ++key) filter.insert(*key);
          },
          [=](Keys keys, uint8_t* answers) {
            const auto first = begin_of(keys, Value());
            shared->may_contain(first, first + keys.size(),
                                [answers](const Value&, bool yes) mutable { *answers++ = yes; });
          },
          [=](Keys keys, uint8_t* answers) {
            const Filter& filter = *shared;
            auto key = begin_of(keys, Value());
            for (size_t left = keys.size(); left > 0; --left, ++key) {
              *answers++ = filter.may_contain(*key);
            }
          }};
}

using Multiblock64 = boost::bloom::fast_multiblock64<8>;

}  // namespace

const Maker kBoostKeyed = make<uint64_t, Multiblock64, ReferenceSipHash>;
const Maker kBoostBlock = make<uint64_t, boost::bloom::block<uint64_t[8], 9>>;
const Maker kBoostMultiblock32 = make<uint64_t, boost::bloom::fast_multiblock32<8>>;
const Maker kBoostMultiblock64 = make<uint64_t, Multiblock64>;
const Maker kBoostKeyedStrings = make<Key, Multiblock64, ReferenceSipHash>;
const Maker kBoostStrings = make<Key, Multiblock64>;

}  // namespace wilt::bench
