// Without wilt: a Boost.Bloom filter for one key at a rate near 1 loses keys.
#include <cstdio>
#include <string>

#include <boost/bloom/block.hpp>
#include <boost/bloom/filter.hpp>

int main() {
  boost::bloom::filter<std::string, 1, boost::bloom::block<uint64_t[8], 7>> filter(1, 0.999999);
  int lost = 0;
  for (int i = 0; i < 100; ++i) {
    filter.insert(std::to_string(i));
    lost += filter.may_contain(std::to_string(i)) ? 0 : 1;
  }
  std::printf("a capacity of %zu bits lost %d of 100 keys\n", filter.capacity(), lost);
  return lost > 0 ? 0 : 1;
}
