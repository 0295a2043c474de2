// What the pipe costs: Guava through it, and Direct.java doing the same work without it, by turns.
// Each batch counts at its fastest, because a busy machine seldom leaves a whole round undisturbed.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <numeric>

#include "wilt/base/error.h"
#include "wilt/checking/sample_filter.h"
#include "wilt/targets/libraries/libraries.h"

namespace {

using wilt::kBatchKeys;
constexpr size_t kBatches = 12, kKeys = kBatches * kBatchKeys;
constexpr int kTurns = 4, kRounds = 60;

class Fastest {
 public:
  void note(size_t batch, double nanoseconds) {
    best_.at(batch) = std::min(best_.at(batch), nanoseconds);
  }

  template <class Work>
  void time_each_batch(wilt::Keys keys, Work work) {
    for (size_t batch = 0; batch < kBatches; ++batch) {
      const auto start = std::chrono::steady_clock::now();
      work(keys.slice(batch * kBatchKeys, kBatchKeys));
      note(batch, (std::chrono::steady_clock::now() - start) / std::chrono::nanoseconds(1));
    }
  }

  double for_a_key() const { return std::accumulate(best_.begin(), best_.end(), 0.0) / kKeys; }

 private:
  std::vector<double> best_ = std::vector<double>(kBatches, 1e18);
};

struct Times {
  Fastest insert, lookup;
};

void time_piped(Times& times) {
  wilt::Random random(1);
  wilt::KeyStream keys(8, random);
  const wilt::KeyList stored = keys.take(kKeys), absent = keys.take(kKeys);
  const auto guava = wilt::open_library("guava");
  for (int round = 0; round < kRounds; ++round) {
    wilt::SampleFilter subject(*guava, {kKeys, 0.01}, draw_seed(random), keys);
    times.insert.time_each_batch(stored, [&](wilt::Keys batch) { subject.add(batch); });
    times.lookup.time_each_batch(absent, [&](wilt::Keys batch) { subject.ask(batch); });
  }
}

void time_direct(Times& times) {
  FILE* const java =
      popen(fmt::format("{} {} {} {}", DIRECT, kBatches, kBatchKeys, kRounds).c_str(), "r");
  char call = 0;
  size_t batch = 0;
  for (double took; std::fscanf(java, " %c %zu %lf %*d", &call, &batch, &took) == 3;) {
    (call == 'i' ? times.insert : times.lookup).note(batch, took);
  }
  if (pclose(java) != 0) throw wilt::Error("Direct.java failed");
}

void show(const char* call, const Fastest& piped, const Fastest& direct) {
  fmt::print("{}: {:.1f} ns a key directly, {:.1f} through the pipe, {:+.0f}%\n", call,
             direct.for_a_key(), piped.for_a_key(),
             100 * (piped.for_a_key() / direct.for_a_key() - 1));
}

}  // namespace

int main() {
  Times piped, direct;
  for (int turn = 0; turn < kTurns; ++turn) {
    time_piped(piped);
    time_direct(direct);
  }
  show("insert", piped.insert, direct.insert);
  show("lookup", piped.lookup, direct.lookup);
}
