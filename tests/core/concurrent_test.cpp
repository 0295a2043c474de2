// ConcurrentFilter under real threads. The `tsan` preset also checks these for races.
#include "wilt/core/concurrent.h"

#include <atomic>
#include <future>

#include "wilt/tests/core/common.h"

namespace wilt {
namespace {

constexpr size_t kChunk = 50, kKeysEach = 20 * kChunk, kThreads = 3;

// Returns how many of its own keys a thread did not find, just after it inserted them.
size_t insert_and_ask(ConcurrentFilter<Aes>& filter, uint64_t first) {
  size_t lost = 0;
  for (uint64_t at = first; at < first + kKeysEach; at += 2 * kChunk) {
    const auto batch = counters(at, kChunk), singles = counters(at + kChunk, kChunk);
    filter.insert(batch);
    lost += kChunk - count_yes(filter, Keys::of(batch));
    for (const uint64_t key : singles) {
      filter.test_and_insert(key);
      lost += !filter.may_contain(key);
    }
  }
  return lost;
}

TEST(Threads, InsertBesideLookupsAndLoseNoKey) {
  const auto all = counters(0, kThreads * kKeysEach);
  std::vector<Options> kinds = {{Design::blocked, 4096}, {Design::blocked, 512, 20}};
  for (const Design design : designs_that_take_keys()) kinds.push_back({design});
  for (const Options& options : kinds) {
    for (uint64_t round = 0; round < 30; ++round) {
      ConcurrentFilter<Aes> filter(all.size(), 0.01, options, seed_of(round));
      std::vector<std::future<size_t>> threads;
      threads.reserve(kThreads);
      for (size_t i = 0; i < kThreads; ++i) {
        threads.push_back(
            std::async(std::launch::async, insert_and_ask, std::ref(filter), i * kKeysEach));
      }
      for (auto& thread : threads) ASSERT_EQ(thread.get(), 0);
      ASSERT_EQ(count_yes(filter, Keys::of(all)), all.size()) << name_of(options.design);
    }
  }
}

TEST(Threads, ThatReadAPlainFilterAtOnceAllFindItsQueuedInserts) {
  Filter<Aes> filter(100'000, 0.01, {}, seed_of(1));
  for (uint64_t round = 0; round < 100; ++round) {
    const auto keys = counters(round * kChunk, kChunk);
    for (const uint64_t key : keys) filter.insert(key);
    const auto ask = [&] { return count_yes(filter, Keys::of(keys)); };
    auto first = std::async(std::launch::async, ask), second = std::async(std::launch::async, ask);
    ASSERT_EQ(first.get() + second.get(), 2 * kChunk);
  }
}

TEST(Threads, AFilterStaysConcurrentWhateverIsAssignedToIt) {
  ConcurrentFilter<Aes> filter(100, 0.01, {}, seed_of(1));
  Filter<Aes>& base = filter;
  Filter<Aes> plain(100, 0.01, {}, seed_of(2));
  plain.insert("ada");
  base = plain;
  EXPECT_TRUE(filter.storage().view().concurrent);
  std::swap(base, plain);
  EXPECT_TRUE(filter.storage().view().concurrent && filter.may_contain("ada"));
}

TEST(Threads, SaveCopyMergeAndJudgeAFilterWhileItFills) {
  constexpr uint64_t kKeys = 200'000;
  ConcurrentFilter<Aes> filter =
      ConcurrentFilter<Aes>::load(Filter<Aes>(kKeys + 1, 0.01, {}, seed_of(1)).save(), seed_of(1));
  std::atomic<uint64_t> done = 0;
  auto inserter = std::async(std::launch::async, [&] {
    for (; done < kKeys; ++done) filter.insert(done.load());
  });
  Filter<Aes> extra(filter.shape(), filter.seed());
  extra.insert("extra");
  for (uint64_t known = 0; known < kKeys;) {
    known = done;
    const Keys stored = Keys::of(counters(0, known));
    filter.merge(extra);
    EXPECT_EQ(count_yes(Filter<Aes>::load(filter.save(), seed_of(1)), stored), known);
    EXPECT_EQ(count_yes(ConcurrentFilter(filter), stored), known);
    EXPECT_TRUE(filter.health().ok() && filter.may_contain("extra"));
  }
  inserter.get();
}

}  // namespace
}  // namespace wilt
