// Threads, where the filter promises them.
#include <algorithm>
#include <atomic>

#include <sched.h>

#include "wilt/base/text.h"
#include "wilt/checking/rates.h"
#include "wilt/core/detail/parallel.h"
#include "wilt/properties/checks.h"

namespace wilt {
namespace {

constexpr size_t kChunk = 32;  // keys that a thread takes at a time
constexpr size_t kFilters = 32;

// No more than the cores, or a filter with a spin lock would wait on threads that are not running.
unsigned thread_count() { return std::min(core_count(), 4U); }

// A pass needs this many calls that ran while another thread was at work. With unsynchronised
// inserts into a table of 300 words, about one in a thousand such calls loses a bit.
constexpr uint64_t kOverlapsWanted = 200'000;
constexpr int kMostRounds = 400;

// Left alone, a busy scheduler may keep all of a process's threads on one core.
class Pinned {
 public:
  Pinned(const cpu_set_t& allowed, unsigned worker) : allowed_(allowed) {
    cpu_set_t one;
    CPU_ZERO(&one);
    int skip = static_cast<int>(worker);
    for (int cpu = 0; cpu < CPU_SETSIZE && skip >= 0; ++cpu) {
      if (CPU_ISSET(cpu, &allowed) && skip-- == 0) CPU_SET(cpu, &one);
    }
    sched_setaffinity(0, sizeof one, &one);
  }
  ~Pinned() { sched_setaffinity(0, sizeof allowed_, &allowed_); }

 private:
  cpu_set_t allowed_;
};

// Small filters, each with its keys. Threads take chunks in order, and so meet in one filter.
struct Round {
  Round(Context& context, Setting setting) {
    for (size_t i = 0; i < kFilters; ++i) {
      trials.push_back(start_trial(context, setting, 0));
      keys.push_back(trials.back().absent.take(setting.capacity));
    }
  }

  // Returns the number of keys in chunks that overlapped another thread's.
  uint64_t race(const std::function<void(size_t filter, size_t first, Keys chunk)>& work) {
    const size_t chunks_each = (keys[0].size() + kChunk - 1) / kChunk;
    std::atomic<size_t> next = 0;
    std::atomic<uint64_t> overlaps = 0;
    cpu_set_t allowed;
    sched_getaffinity(0, sizeof allowed, &allowed);
    for_each_index(thread_count(), thread_count(), [&](size_t, unsigned worker) {
      const Pinned pinned(allowed, worker);
      for (size_t chunk = next++; chunk < kFilters * chunks_each; chunk = next++) {
        const size_t filter = chunk / chunks_each, first = chunk % chunks_each * kChunk;
        work(filter, first, keys[filter].view().slice(first, kChunk));
        if (next > chunk + 1) overlaps += kChunk;
      }
    });
    return overlaps;
  }

  std::vector<Trial> trials;
  std::vector<KeyList> keys;
};

// Odd chunks use batch calls, and even ones single calls.
bool as_batch(size_t first) { return first / kChunk % 2 == 1; }

uint64_t race_inserts(Round& round, const Traits& traits) {
  const bool may_ask = traits.promised(WILT_CONCURRENT_LOOKUPS) && !traits.seals;
  std::vector<std::vector<uint8_t>> stored(kFilters, std::vector<uint8_t>(round.keys[0].size()));
  const uint64_t overlaps = round.race([&](size_t number, size_t first, Keys chunk) {
    Instance& filter = round.trials[number].subject.filter();
    size_t count = as_batch(first) ? filter.insert(chunk) : 0;
    while (!as_batch(first) && count < chunk.size() && filter.insert_one(chunk[count])) ++count;
    require(count == chunk.size() || traits.promised(WILT_SLOTS),
            "refused a key within its capacity");
    std::fill_n(&stored[number][first], count, 1);
    if (!may_ask || number % 2 == 0) return;
    require(round.trials[number].subject.hits(chunk.slice(0, count)) == count,
            "lost a key that a thread had just inserted");
  });
  for (size_t number = 0; number < kFilters; ++number) {
    Subject& subject = round.trials[number].subject;
    subject.seal();
    const std::vector<uint8_t> answers = subject.filter().answers(round.keys[number]);
    for (size_t i = 0; i < answers.size(); ++i) {
      if (stored[number][i] == 0 || answers[i] != 0) continue;
      throw Violation(fmt::format("lost the key {} when {} threads inserted",
                                  show_key(round.keys[number][i]), thread_count()));
    }
  }
  return overlaps;
}

// Half of the keys are stored, so that a mix-up between threads changes an answer.
uint64_t race_lookups(Round& round, const Traits&) {
  std::vector<std::vector<uint8_t>> expected;
  for (size_t number = 0; number < kFilters; ++number) {
    KeyList half;
    for (size_t i = 0; i < round.keys[number].size(); i += 2) half.push_back(round.keys[number][i]);
    Subject& subject = round.trials[number].subject;
    subject.add(half);
    subject.seal();
    expected.push_back(subject.filter().answers(round.keys[number]));
  }
  return round.race([&](size_t number, size_t first, Keys chunk) {
    Instance& filter = round.trials[number].subject.filter();
    const std::vector<uint8_t> batch = filter.answers(chunk.slice(0, as_batch(first) ? kChunk : 0));
    for (size_t i = 0; i < chunk.size(); ++i) {
      const bool answer = as_batch(first) ? batch[i] != 0 : filter.contains_one(chunk[i]);
      if (answer == (expected[number][first + i] != 0)) continue;
      throw Violation(fmt::format("the answer for {} changed when {} threads asked",
                                  show_key(chunk[i]), thread_count()));
    }
  });
}

auto racing(uint32_t promise, uint64_t (*race)(Round&, const Traits&)) {
  return [=](Context& context) -> Outcome {
    skip_unless(context.target.traits().promised(promise), "the filter does not promise it");
    skip_unless(core_count() > 1, "threads cannot meet on one core");
    const Setting setting = nearest_setting(context, {2048, 0.01});
    uint64_t overlaps = 0;
    for (int i = 0; i < kMostRounds && overlaps < kOverlapsWanted; ++i) {
      Round round(context, setting);
      overlaps += race(round, context.target.traits());
    }
    skip_unless(overlaps >= kOverlapsWanted,
                "the machine was too busy for the threads to meet often enough");
    return {Status::pass, fmt::format("over {} calls that overlapped, on {} threads",
                                      grouped(kOverlapsWanted), thread_count())};
  };
}

}  // namespace

std::vector<Check> thread_checks() {
  return {
      {.id = "threads.lookups",
       .claim = "Concurrent lookups, where promised, answer as one thread does",
       .cause = "A lookup keeps scratch state in the filter, or in a global",
       .run = racing(WILT_CONCURRENT_LOOKUPS, race_lookups)},
      {.id = "threads.inserts",
       .claim = "Concurrent inserts, where promised, lose no key",
       .cause = "A word is read, changed and written back: use an atomic OR",
       .run = racing(WILT_CONCURRENT_INSERTS, race_inserts)},
  };
}

}  // namespace wilt
