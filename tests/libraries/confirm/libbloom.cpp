// Without wilt: libbloom accepts a rate near 1 with a table of no bits, and then divides by zero.
// It also takes one of a pair of twins for the other.
#include <csignal>
#include <cstdio>

#include <bloom.h>
#include <unistd.h>

bool confuses_twins() {
  bloom filter{};
  bloom_init(&filter, 1000, 1e-9);
  bloom_add(&filter, "\xd1\x74\x37\x2d\xd9\x9e\xfa\x10", 8);
  return bloom_check(&filter, "\x51\x96\xaa\xdf\x59\x7d\x87\x5e", 8) == 1;
}

int main() {
  if (!confuses_twins()) return 1;
  bloom filter{};
  if (bloom_init(&filter, 1000, 0.999999) != 0) return 1;
  std::printf("accepted with %d bits; the first insert must raise SIGFPE\n", filter.bits);
  std::fflush(stdout);
  std::signal(SIGFPE, [](int) { _exit(0); });
  bloom_add(&filter, "key", 3);
  return 1;
}
