// Without wilt: LevelDB's filter on many keys and on keys that differ in few bits, and the sizes of
// the filters that a database builds. Takes a directory for the database.
#include <cstdio>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include <leveldb/db.h>
#include <leveldb/filter_policy.h>

namespace {

using leveldb::Slice;
const leveldb::FilterPolicy& bloom = *leveldb::NewBloomFilterPolicy(10);

std::string big_endian(uint64_t number) {
  number = __builtin_bswap64(number);
  return {reinterpret_cast<const char*>(&number), sizeof number};
}

// Stores the keys that `make` gives for a run of numbers, and asks for those that `near` gives.
template <class Make, class Near>
bool exceeds(const char* what, int count, Make make, Near near) {
  std::mt19937_64 random(1);
  double hits = 0, asked = 0;
  for (; asked < 200'000; asked += count) {
    const uint64_t first = random();
    std::vector<std::string> keys(count);
    for (size_t i = 0; i < keys.size(); ++i) keys[i] = make(first + i);
    std::string filter;
    bloom.CreateFilter(std::vector<Slice>(keys.begin(), keys.end()).data(), count, &filter);
    for (size_t i = 0; i < keys.size(); ++i) hits += bloom.KeyMayMatch(near(first + i), filter);
  }
  std::printf("%5.2f%% for %d keys: %s\n", 100 * hits / asked, count, what);
  return hits / asked > 0.0125;
}

// The stock filter, with a count of what the database asks of it.
struct Counted : leveldb::FilterPolicy {
  const char* Name() const override { return bloom.Name(); }
  void CreateFilter(const Slice* keys, int count, std::string* filter) const override {
    ++filters;
    stored += count;
    bloom.CreateFilter(keys, count, filter);
  }
  bool KeyMayMatch(const Slice& key, const Slice& filter) const override {
    const bool yes = bloom.KeyMayMatch(key, filter);
    ++asked;
    hits += yes;
    return yes;
  }
  mutable double filters = 0, stored = 0, asked = 0, hits = 0;
};

// Stores the keys of the even numbers, and asks for the odd ones.
template <class Make>
void show_database(const char* path, const char* what, size_t value_size, Make make) {
  constexpr int kNumbers = 40'000;
  Counted counted;
  leveldb::Options options;
  options.create_if_missing = true;
  options.filter_policy = &counted;
  options.write_buffer_size = 1 << 30;            // one table
  options.compression = leveldb::kNoCompression;  // as for values that do not compress
  leveldb::DB* db = nullptr;
  if (!leveldb::DB::Open(options, path, &db).ok()) std::abort();
  std::string value(value_size, 'v');
  for (int i = 0; i < kNumbers; i += 2) db->Put({}, make(i), value);
  db->CompactRange(nullptr, nullptr);
  for (int i = 1; i < kNumbers; i += 2) db->Get({}, make(i), &value);
  delete db;
  leveldb::DestroyDB(path, options);
  std::printf("%5.1f%% in a database of %s with values of %zu bytes: %.0f keys a filter\n",
              100 * counted.hits / counted.asked, what, value_size,
              counted.stored / counted.filters);
}

}  // namespace

int main(int, char** arguments) {
  const auto random = [](uint64_t i) {
    return big_endian(std::hash<std::string>()(std::to_string(i)));
  };
  const auto long_key = [&](uint64_t i) { return std::string(1092, 'k') + random(i); };
  const auto flip = [](std::string key, size_t byte, int bit) {
    key[byte] ^= 1 << bit;
    return key;
  };
  const auto even = [](uint64_t i) { return big_endian(2 * i); };
  const auto odd = [](uint64_t i) { return big_endian(2 * i + 1); };
  const auto other = [&](uint64_t i) { return random(i + 1'000'000); };
  const auto one_bit = [&](uint64_t i) { return flip(random(i), 7, 7); };
  const auto two_bits = [&](uint64_t i) { return flip(flip(random(i), 3, 7), 5, 7); };
  const auto long_bit = [&](uint64_t i) { return flip(long_key(i), 1099, 4); };
  const bool control = exceeds("random keys", 256, random, other);
  const bool confirmed = exceeds("random keys", 100'000, random, other) &&
                         exceeds("big-endian counters", 300, even, odd) &&
                         exceeds("the last bit flipped", 256, random, one_bit) &&
                         exceeds("the top bits of bytes 3 and 5 flipped", 256, random, two_bits) &&
                         exceeds("a bit flipped at the end of a long key", 256, long_key, long_bit);
  for (const size_t value_size : {0, 100, 600, 1000}) {
    show_database(arguments[1], "random keys", value_size, random);
    show_database(arguments[1], "counters", value_size, big_endian);
  }
  return confirmed && !control ? 0 : 1;
}
