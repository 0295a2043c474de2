// RapidCheck properties: the keyed hashes equal their references, every way into and out of a
// filter agrees, and each design bounds its loads.
#include <cmath>
#include <sstream>

#include <openssl/evp.h>
#include <sodium.h>

#include "wilt/core/concurrent.h"
#include "wilt/core/mapped.h"
#include "wilt/tests/core/common.h"

// This must follow GoogleTest's header.
#include <rapidcheck/gtest.h>

namespace wilt {
namespace {

template <class Number>
Number any_from(Number least, Number most) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<Number>(least, most + 1));
}

Seed any_seed() { return seed_of(any_from<uint64_t>(0, UINT64_MAX - 1)); }

const uint8_t* raw(Key key) { return reinterpret_cast<const uint8_t*>(key.data()); }

uint64_t reference(const SipHash&, const Seed& seed, Key key) {
  uint8_t hash[8];
  crypto_shorthash_siphash24(hash, raw(key), key.size(), seed.bytes().data());
  return load_word(hash);
}

uint64_t reference(const Aes&, const Seed& seed, Key key) {
  uint8_t tag[16] = {};
  EVP_Q_mac(nullptr, "CMAC", nullptr, "AES-128-CBC", nullptr, seed.bytes().data(), 16, raw(key),
            key.size(), tag, sizeof tag, nullptr);
  return load_word(tag);
}

KeyList keys_of_lengths(const std::vector<size_t>& lengths, const Seed& seed) {
  KeyList keys;
  uint64_t state = seed.folded();
  for (const size_t length : lengths) {
    std::string key(length, '\0');
    for (char& byte : key) byte = static_cast<char>((state = state * kWordFactor + 1) >> 56);
    keys.push_back(key);
  }
  return keys;
}

template <class Hash>
bool equals_reference(const Seed& seed, Keys keys) {
  std::vector<uint64_t> expected(keys.size()), batch(keys.size());
  for (size_t i = 0; i < keys.size(); ++i) expected[i] = reference(Hash(seed), seed, keys[i]);
  bool equal = true;
  for_each_path([&] {
    const Hash hash(seed);
    hash(keys, batch.data());
    equal &= batch == expected;
    for (size_t i = 0; i < keys.size(); ++i) equal &= hash(keys[i]) == expected[i];
  });
  return equal;
}

TEST(KeyedHashes, EqualTheirReferencesAtEveryLengthTo300) {
  for (size_t length = 0; length <= 300; ++length) {
    const Seed seed = seed_of(length);
    const KeyList keys = keys_of_lengths(std::vector<size_t>(43, length), seed);
    EXPECT_TRUE(equals_reference<SipHash>(seed, keys)) << length;
    EXPECT_TRUE(equals_reference<Aes>(seed, keys)) << length;
  }
}

// Every pair of short lengths comes first and last in a group, with nothing to read around them.
TEST(KeyedHashes, EqualTheirReferencesOnShortKeysOfMixedLengths) {
  for (size_t first = 7; first <= 33; ++first) {
    for (size_t last = 7; last <= 33; ++last) {
      const Seed seed = seed_of(first);
      const KeyList keys = keys_of_lengths({first, 8, 16, 17, 32, 9, 8, last}, seed);
      EXPECT_TRUE(equals_reference<SipHash>(seed, keys) && equals_reference<Aes>(seed, keys))
          << first << ' ' << last;
    }
  }
}

RC_GTEST_PROP(KeyedHashes, EqualTheirReferencesOnMixedLengths, ()) {
  const Seed seed = any_seed();
  const auto length =
      rc::gen::resize(rc::kNominalSize, rc::gen::inRange<size_t>(0, any_from(1, 301)));
  const KeyList keys = keys_of_lengths(*rc::gen::container<std::vector<size_t>>(length), seed);
  RC_ASSERT(equals_reference<SipHash>(seed, keys));
  RC_ASSERT(equals_reference<Aes>(seed, keys));
}

RC_GTEST_PROP(KeyedHashes, ASaltedSeedIsTheWideSipHashOfTheSalt, ()) {
  const Seed seed = any_seed();
  const auto salt = any_from<uint64_t>(1, UINT64_MAX - 1);
  Seed::Bytes expected;
  crypto_shorthash_siphashx24(expected.data(), raw(bytes_of(salt)), 8, seed.bytes().data());
  RC_ASSERT(salted_seed(seed, salt).bytes() == expected);
}

RC_GTEST_PROP(Seeds, SurviveAsText, ()) {
  const Seed seed = any_seed();
  RC_ASSERT(Seed::from_hex(seed.to_hex()).bytes() == seed.bytes());
}

Shape any_shape(const std::vector<Design>& designs) {
  Shape shape = shape_for_rate(any_from(1, 500), 0.02, {*rc::gen::elementOf(designs)});
  shape.salt = any_from(0, 2);
  return shape;
}

KeyList list_of(const std::vector<std::string>& keys) {
  KeyList list;
  for (const std::string& key : keys) list.push_back(key);
  return list;
}

RC_GTEST_PROP(Filters, RangesAndConcurrentInsertsSetTheSameBits,
              (const std::vector<std::string>& keys)) {
  const auto plain = filled(any_shape(designs_that_take_keys()), any_seed(), list_of(keys));
  ConcurrentFilter filter(plain.shape(), plain.seed());
  filter.insert(keys);
  RC_ASSERT(filter.save() == plain.save());
}

RC_GTEST_PROP(Filters, StreamsAndMappedBytesHoldEveryKey, (const std::vector<std::string>& keys)) {
  const auto filter = filled(any_shape(all_designs()), any_seed(), list_of(keys));
  std::stringstream stream;
  filter.save(stream);
  const std::string saved = stream.str();
  RC_ASSERT(saved == filter.save());
  RC_ASSERT(count_yes(MappedFilter(saved, filter.seed()), list_of(keys)) == keys.size());
  const auto loaded = is_built_once(filter.shape().design)
                          ? FilterBase<SipHash>(SealedFilter<>::load(stream, filter.seed()))
                          : FilterBase<SipHash>(Filter<>::load(stream, filter.seed()));
  RC_ASSERT(count_yes(loaded, list_of(keys)) == keys.size());
}

// A filter of 1,000 to 3,000 blocks, which fixes the spread to within about 2%.
struct Loaded {
  explicit Loaded(Design design)
      : mean(any_from(16, 64)),
        loads(any_from(1000, 3000)),
        keys(counters(0, mean * loads.size())),
        filter(filled<Aes>({design, keys.size(), loads.size(), 512, any_from(4U, 8U)}, any_seed(),
                           Keys::of(keys))) {
    const Aes hash(filter.seed());
    for (uint64_t& key : keys) ++loads[home(key = hash(bytes_of(key)))];
  }

  uint64_t home(uint64_t hash) const {
    return spec_of(filter.shape().design).place(filter.storage().view(), hash).block;
  }

  // Over the spread that one choice gives.
  double relative_spread() const {
    double squares = 0;
    for (const double load : loads) squares += (load - mean) * (load - mean);
    return std::sqrt(squares / loads.size() / mean);
  }

  double mean;
  std::vector<unsigned> loads;
  std::vector<uint64_t> keys;  // replaced by their hashes
  FilterBase<Aes> filter;
};

// Each bound fails by chance about once in a billion filters.
RC_GTEST_PROP(Loads, OneChoiceIsBinomial, ()) {
  const Loaded loaded(Design::blocked);
  const double blocks = loaded.loads.size();
  const double fullest = *std::max_element(loaded.loads.begin(), loaded.loads.end());
  const double tail = binomial_loads(loaded.keys.size(), blocks).mean_of([&](double load) {
    return load >= fullest;
  });
  RC_ASSERT(blocks * tail > 1e-9);
  RC_ASSERT(std::abs(loaded.relative_spread() - 1) < 6.2 / std::sqrt(2 * blocks));
}

// With two choices the share of blocks that lead by one more key is squared each time, so a lead
// of log2(ln(blocks * 10^9)) + 1 < 6 keys is never seen.
RC_GTEST_PROP(Loads, TwoChoicesKeepTheFullestBlockWithinSixKeysOfTheMean, ()) {
  const Loaded loaded(Design::two_choice);
  const auto bytes = loaded.filter.storage().bytes();
  double mean_bits = 0;
  for (const uint8_t byte : bytes) mean_bits += 1.0 * std::popcount(byte) / loaded.loads.size();
  RC_ASSERT(512 * loaded.filter.health().fullest_fill <
            mean_bits + 6 * loaded.filter.shape().probes());
}

// The spreads measure about 0.6, 0.5 and 0.4 of one choice's. The rest is room for sampling.
RC_GTEST_PROP(Loads, ThresholdsCloseEachBlockAtTheRankThatFillsIt, ()) {
  const Design design = *rc::gen::element(Design::threshold, Design::threshold3, Design::packed);
  const Loaded loaded(design);
  RC_ASSERT(loaded.relative_spread() < (design == Design::threshold    ? 0.71
                                        : design == Design::threshold3 ? 0.64
                                                                       : 0.5));
  const Balancing balancing = design == Design::threshold    ? kThreshold
                              : design == Design::threshold3 ? kThreshold3
                                                             : kPacked;
  const auto threshold = [&](uint64_t block) {
    return balancing.threshold(loaded.filter.storage().view().metadata(), block);
  };
  std::vector<uint64_t> below(loaded.loads.size()), up_to(loaded.loads.size());
  for (const uint64_t hash : loaded.keys) {
    const uint64_t block = loaded.home(hash);
    below[block] += rank_of(hash) < threshold(block);
    up_to[block] += rank_of(hash) <= threshold(block);
  }
  const uint64_t full = closing_load(balancing, loaded.mean);
  size_t wrong = 0;
  for (uint64_t block = 0; block < below.size(); ++block) {
    wrong += below[block] >= full || (up_to[block] < full && threshold(block) < kRanks - 1);
  }
  RC_ASSERT(wrong == size_t{0});
}

}  // namespace
}  // namespace wilt
