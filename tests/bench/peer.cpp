// wilt beside Boost.Bloom, both compiled for this processor, and both at their best: bulk calls,
// and huge pages for a large filter.
#include "wilt/tests/bench/peer.h"

#include <cstdlib>
#include <memory>

#include <boost/bloom.hpp>
#include <boost/iterator/counting_iterator.hpp>
#include <boost/iterator/transform_iterator.hpp>
#include <sodium.h>
#include <sys/mman.h>

#include "wilt/core/filter.h"
#include "wilt/core/hashes/aes.h"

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

// The single calls are the same code for both sides.
template <class Value, class Filter>
Subject with_single_calls(const std::shared_ptr<Filter>& shared) {
  return {.insert_singly =
              [=](const Keys& keys) {
                Filter& filter = *shared;
                auto key = begin_of(keys, Value());
                for (size_t left = keys.size(); left > 0; --left, ++key) filter.insert(*key);
              },
          .lookup_singly =
              [=](const Keys& keys, uint8_t* answers) {
                const Filter& filter = *shared;
                auto key = begin_of(keys, Value());
                for (size_t left = keys.size(); left > 0; --left, ++key) {
                  *answers++ = filter.may_contain(*key);
                }
              }};
}

template <class Value, class Hash>
Subject boost_filter(uint64_t capacity) {
  using Layout = boost::bloom::fast_multiblock64<8>;
  using Filter = boost::bloom::filter<Value, 1, Layout, 0, Hash, HugePages<unsigned char>>;
  const auto shared = std::make_shared<Filter>(capacity, kPeerRate);
  Subject subject = with_single_calls<Value>(shared);
  subject.bits = shared->capacity();
  subject.insert = [=](const Keys& keys) {
    const auto first = begin_of(keys, Value());
    shared->insert(first, first + keys.size());
  };
  subject.lookup = [=](const Keys& keys, uint8_t* answers) {
    const auto first = begin_of(keys, Value());
    shared->may_contain(first, first + keys.size(),
                        [answers](const Value&, bool yes) mutable { *answers++ = yes; });
  };
  return subject;
}

template <class Value, class Hash>
Subject wilt_filter(uint64_t capacity, Design design) {
  const auto shared = std::make_shared<Filter<Hash>>(capacity, kPeerRate, Options{design});
  Subject subject = with_single_calls<Value>(shared);
  subject.bits = 8 * shared->shape().bytes();
  subject.insert = [=](const Keys& keys) { shared->insert(keys); };
  subject.lookup = [=](const Keys& keys, uint8_t* answers) {
    shared->may_contain(keys, {answers, keys.size()});
  };
  return subject;
}

template <class Value, class Ours, class Theirs>
Contest contest_of(uint64_t capacity) {
  return {boost_filter<Value, Theirs>(capacity),
          {wilt_filter<Value, Ours>(capacity, kPeerDesigns[0]),
           wilt_filter<Value, Ours>(capacity, kPeerDesigns[1])}};
}

template <class Value>
Contest contest_of(Hashes hashes, uint64_t capacity) {
  return hashes == Hashes::siphash ? contest_of<Value, SipHash, ReferenceSipHash>(capacity)
                                   : contest_of<Value, Aes, boost::hash<Value>>(capacity);
}

}  // namespace

Contest contest(Hashes hashes, bool integers, uint64_t capacity) {
  return integers ? contest_of<uint64_t>(hashes, capacity) : contest_of<Key>(hashes, capacity);
}

}  // namespace wilt::bench
