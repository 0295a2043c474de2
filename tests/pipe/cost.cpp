// What the pipe costs: Guava through it, and Direct.java doing the same work without it, by turns.
#include <algorithm>
#include <chrono>
#include <cstdio>

#include "wilt/targets/libraries/libraries.h"
#include "wilt/targets/support/filling.h"

namespace {

constexpr size_t kKeys = 100'000;
constexpr int kTurns = 3, kRounds = 60;

template <class Work>
double nanoseconds_a_key(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start)
             .count() /
         kKeys;
}

struct Best {
  void note(double inserted, double asked) {
    insert = std::min(insert, inserted);
    lookup = std::min(lookup, asked);
  }
  double insert = 1e9, lookup = 1e9;
};

void time_piped(Best& best) {
  wilt::Random random(1);
  wilt::KeyStream keys(8, random);
  const wilt::KeyList stored = keys.take(kKeys), absent = keys.take(kKeys);
  const auto guava = wilt::open_library("guava");
  for (int round = 0; round < kRounds; ++round) {
    wilt::Subject subject(*guava, {kKeys, 0.01}, random.seed());
    const double inserted = nanoseconds_a_key([&] { subject.add(stored); });
    best.note(inserted, nanoseconds_a_key([&] { subject.hits(absent); }));
  }
}

void time_direct(Best& best) {
  FILE* const java = popen(DIRECT, "r");
  for (double inserted, asked; std::fscanf(java, "%lf %lf %*d", &inserted, &asked) == 2;) {
    best.note(inserted, asked);
  }
  if (pclose(java) != 0) throw wilt::Error("Direct.java failed");
}

}  // namespace

int main() {
  Best piped, direct;
  for (int turn = 0; turn < kTurns; ++turn) {
    time_piped(piped);
    time_direct(direct);
  }
  const auto show = [](const char* call, double piped_ns, double direct_ns) {
    fmt::print("{}: {:.1f} ns a key directly, {:.1f} through the pipe, {:+.0f}%\n", call, direct_ns,
               piped_ns, 100 * (piped_ns / direct_ns - 1));
  };
  show("insert", piped.insert, direct.insert);
  show("lookup", piped.lookup, direct.lookup);
}
