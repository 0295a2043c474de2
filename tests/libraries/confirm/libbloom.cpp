// Without wilt: libbloom accepts a rate near 1 with a table of no bits, and then divides by zero.
#include <csignal>
#include <cstdio>

#include <bloom.h>
#include <unistd.h>

int main() {
  bloom filter{};
  if (bloom_init(&filter, 1000, 0.999999) != 0) return 1;
  std::printf("accepted with %d bits; the first insert must raise SIGFPE\n", filter.bits);
  std::fflush(stdout);
  std::signal(SIGFPE, [](int) { _exit(0); });
  bloom_add(&filter, "key", 3);
  return 1;
}
