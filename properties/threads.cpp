// Threads, where the filter promises them.
#include <algorithm>
#include <atomic>

#include <sched.h>

#include "wilt/base/text.h"
#include "wilt/checking/sample_filter.h"
#include "wilt/checking/transcript.h"
#include "wilt/core/detail/parallel.h"
#include "wilt/properties/checks.h"

namespace wilt {
namespace {

// Threads take chunks of keys in order, and so meet in one small filter after another.
constexpr Setting kSetting{2048, kUsualRate};
constexpr size_t kFilters = 32, kChunkKeys = 32;

// No more than the cores, or a filter with a spin lock would wait on threads that are not running.
constexpr unsigned kMostThreads = 4;

// A pass needs this many calls that ran while another thread was at work. With unsynchronised
// inserts into a table of 300 words, about one in a thousand such calls loses a bit.
constexpr uint64_t kOverlapsWanted = 200'000;
// An idle machine needs four rounds. On one that is ten times oversubscribed, one in ten counts.
constexpr int kMostRounds = 4000;

// Left alone, a busy scheduler may keep all of a process's threads on one core.
class PinnedToCore {
 public:
  PinnedToCore(const cpu_set_t& allowed, unsigned worker) : allowed_(allowed) {
    std::vector<int> cores;
    for (int core = 0; core < CPU_SETSIZE; ++core) {
      if (CPU_ISSET(core, &allowed)) cores.push_back(core);
    }
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(cores[worker % cores.size()], &one);
    sched_setaffinity(0, sizeof one, &one);
  }
  ~PinnedToCore() { sched_setaffinity(0, sizeof allowed_, &allowed_); }

 private:
  cpu_set_t allowed_;
};

// The threads start together, or the first would finish before the last began.
void on_own_cores(unsigned threads, const std::function<void(unsigned worker)>& work) {
  std::atomic<unsigned> ready = 0;
  cpu_set_t allowed;
  sched_getaffinity(0, sizeof allowed, &allowed);
  for_each_index(threads, threads, [&](size_t, unsigned worker) {
    const PinnedToCore pinned(allowed, worker);
    for (++ready; ready < threads;) continue;
    work(worker);
  });
}

struct SharedFilter {
  SampleFilter sample;
  KeyList keys;
  std::vector<uint8_t> expected;  // for each key: whether it must answer yes
};

struct Chunk {
  SharedFilter& filter;
  size_t first;
  Keys keys;
  bool as_batch;     // every other chunk
  bool then_lookup;  // in every other filter
};

class Round {
 public:
  Round(Context& context, Setting setting, unsigned threads, bool has_exact_count = false)
      : context_(context), threads_(threads), has_exact_count_(has_exact_count) {
    for (size_t i = 0; i < kFilters; ++i) {
      SampleFilter sample(context, setting);
      KeyList keys = sample.ordinary_keys().take(setting.capacity);
      filters_.push_back(
          {std::move(sample), std::move(keys), std::vector<uint8_t>(setting.capacity)});
    }
  }

  // Both return the number of keys in chunks that overlapped another thread's.
  uint64_t race_inserts() {
    const Traits& traits = context_.traits();
    const bool may_ask = traits.promised(WILT_CONCURRENT_LOOKUPS) && !traits.built_once();
    const uint64_t overlaps = race([&](const Chunk& chunk) {
      Instance& filter = chunk.filter.sample.filter();
      size_t count = chunk.as_batch ? filter.insert(chunk.keys) : 0;
      while (!chunk.as_batch && count < chunk.keys.size() && filter.insert_one(chunk.keys[count]))
        ++count;
      if (count < chunk.keys.size() && !traits.promised(WILT_SLOTS)) {
        fail(Symptom::refusal, "refused, within its capacity, the key", chunk.filter,
             chunk.first + count);
      }
      std::fill_n(&chunk.filter.expected[chunk.first], count, 1);
      if (may_ask && chunk.then_lookup) require_held(chunk.filter, chunk.first, count);
    });
    for (SharedFilter& filter : filters_) {
      filter.sample.seal();
      require_held(filter, 0, filter.keys.size());
      if (has_exact_count_) require_all_counted(filter);
    }
    return overlaps;
  }

  // On one thread, in every filter. No estimate is.
  bool shows_an_exact_count() {
    if (!context_.traits().has(Operation::count)) return false;
    return std::all_of(filters_.begin(), filters_.end(), [](SharedFilter& filter) {
      return filter.sample.fill().filter().count() == filter.sample.stored();
    });
  }

  // Half of the keys are stored, so that a mix-up between threads changes an answer.
  uint64_t race_lookups() {
    for (SharedFilter& filter : filters_) {
      KeyList half;
      for (size_t i = 0; i < filter.keys.size(); i += 2) half.push_back(filter.keys[i]);
      filter.sample.add(half);
      filter.sample.seal();
      filter.expected = filter.sample.filter().answers(filter.keys);
    }
    return race([&](const Chunk& chunk) {
      Instance& filter = chunk.filter.sample.filter();
      const std::vector<uint8_t> batch = filter.answers(chunk.as_batch ? chunk.keys : Keys());
      for (size_t i = 0; i < chunk.keys.size(); ++i) {
        const bool answer = chunk.as_batch ? batch[i] != 0 : filter.contains_one(chunk.keys[i]);
        if (answer == (chunk.filter.expected[chunk.first + i] != 0)) continue;
        fail(Symptom::wrong_answer, "with every other key stored, changed its answer for",
             chunk.filter, chunk.first + i);
      }
    });
  }

 private:
  uint64_t race(const std::function<void(const Chunk&)>& work) {
    const size_t chunks_each = (filters_[0].keys.size() + kChunkKeys - 1) / kChunkKeys;
    std::atomic<size_t> next = 0;
    std::atomic<uint64_t> overlaps = 0;
    on_own_cores(threads_, [&](unsigned) {
      for (size_t number = next++; number < kFilters * chunks_each; number = next++) {
        const size_t index = number / chunks_each, first = number % chunks_each * kChunkKeys;
        SharedFilter& filter = filters_[index];
        work({filter, first, filter.keys.view().slice(first, kChunkKeys), number % 2 == 1,
              index % 2 == 1});
        if (next > number + 1) overlaps += kChunkKeys;
      }
    });
    return overlaps;
  }

  void require_held(SharedFilter& filter, size_t first, size_t count) const {
    const std::vector<uint8_t> answers =
        filter.sample.filter().answers(filter.keys.view().slice(first, count));
    for (size_t i = 0; i < count; ++i) {
      if (filter.expected[first + i] != 0 && answers[i] == 0) {
        fail(Symptom::lost_key, "lost the key", filter, first + i);
      }
    }
  }

  // It may pass over the keys that the filter already seemed to have.
  static void require_all_counted(SharedFilter& filter) {
    const auto stored = std::count(filter.expected.begin(), filter.expected.end(), 1);
    const double count = filter.sample.filter().count();
    require(count >= (1 - kMargin * filter.sample.setting().rate) * stored && count <= stored,
            "counted {} of the {} keys that its threads inserted", count, grouped(stored));
  }

  // The message's further lines become the case.
  [[noreturn]] void fail(Symptom symptom, const char* what, const SharedFilter& filter,
                         size_t key) const {
    const Setting setting = filter.sample.setting();
    throw Violation(
        symptom,
        fmt::format(
            "{} {}, on {}\nf1 = create({}, {}, seed {})\nthe threads take turns of {} keys from {}",
            what, show_key(filter.keys[key]), counted(threads_, "thread"), setting.capacity,
            setting.rate, filter.sample.seed().to_hex(), kChunkKeys, spell(filter.keys.view())));
  }

  Context& context_;
  unsigned threads_;
  bool has_exact_count_;
  std::vector<SharedFilter> filters_;
};

// One thread inserts, and another saves again and again. Each save must load, and hold every key
// whose insert had returned before it began. Returns how many saves ran while keys came in.
uint64_t race_saves(Context& context, Setting setting, uint64_t count, bool together) {
  constexpr size_t kMostBytes = size_t{32} << 20, kKeysAtEachEnd = 2048;
  SampleFilter filter(context, setting);
  const KeyList keys = filter.ordinary_keys().take(count);
  // Keys move about only in a table of slots that is nearly full.
  const size_t first = context.traits().promised(WILT_SLOTS) ? context.random.below(count) : 0;
  std::atomic<size_t> stored = filter.filter().insert(keys.view().slice(0, first));
  std::vector<std::pair<size_t, std::string>> saves;  // the keys before each, and its bytes
  std::atomic<bool> is_over = false;
  const auto insert = [&] {
    while (!is_over && stored < count && filter.filter().insert_one(keys[stored])) ++stored;
  };
  const auto save = [&] {
    for (size_t bytes = 0; bytes < kMostBytes && (saves.empty() || !is_over);) {
      const size_t before = stored;
      if (!saves.empty() && before == saves.back().first) continue;
      bytes += saves.emplace_back(before, filter.filter().saved()).second.size();
    }
  };
  on_own_cores(together ? 2 : 1, [&](unsigned worker) {
    const std::shared_ptr<void> ends_however_it_leaves(nullptr, [&](void*) { is_over = true; });
    if (worker == 0) insert();
    if (!together) is_over = true;
    if (worker == 1 || !together) save();
  });
  for (const auto& [before, bytes] : saves) {
    filter.load(bytes);
    const size_t middle = std::min(before, kKeysAtEachEnd),
                 rest = std::max(middle, before - middle);
    for (const Keys& part :
         {keys.view().slice(0, middle), keys.view().slice(rest, before - rest)}) {
      const KeyList lost = filter.answering(false, part);
      if (lost.empty()) continue;
      throw Violation(Symptom::lost_key, fmt::format("a save that began after {} lacks the key {}",
                                                     counted(before, "insert"), show_key(lost[0])));
    }
  }
  return saves.size() - 1;
}

// A small table is saved often, and a large one takes long enough for a waiting thread to wake. A
// growing one grows meanwhile.
Outcome saves_are_whole(Context& context) {
  struct Size {
    uint64_t keys, saves;
  };
  constexpr Size kSizes[] = {{3900, 2000}, {62'000, 300}, {600'000, 100}};
  constexpr uint64_t kGrowth = 32;
  const Traits& traits = context.traits();
  skip_unless(traits.promised(WILT_CONCURRENT_SAVES), "the filter does not promise it");
  skip_without(context, Operation::save);
  skip_without(context, Operation::load);
  skip_unless(!traits.built_once(), "the filter is build-once");
  skip_unless(core_count() > 1, "threads cannot meet on one core: give wilt two", Reason::power);
  uint64_t all_saves = 0;
  for (const Size size : kSizes) {
    const Setting setting = nearest_setting(
        context, {size.keys / (traits.promised(WILT_GROWS) ? kGrowth : 1), kUsualRate});
    context.note_case(
        fmt::format("{}; one thread inserts up to {} distinct keys, while another saves",
                    spell(setting), grouped(size.keys)));
    const auto race_until = [&](uint64_t wanted, bool together) {
      return context.attempt([&] {
        for (uint64_t saves = 0, rounds = 0; rounds == 0 || saves < wanted; ++rounds) {
          skip_unless(rounds < kMostRounds, "the machine was too busy for the threads to meet",
                      Reason::power);
          saves += race_saves(context, setting, size.keys, together);
        }
        return Outcome();
      });
    };
    Outcome outcome = race_until(size.saves, true);
    all_saves += size.saves;
    if (outcome.status == Status::pass) continue;
    if (outcome.status != Status::fail) return outcome;
    if (const Outcome control = race_until(0, false); control.status == Status::fail)
      return as_unrelated(control);
    // Whether a torn save is refused or loses a key is chance.
    Failure& failure = outcome.failures[0];
    if (failure.symptom == Symptom::refusal) failure.symptom = Symptom::lost_key;
    return outcome;
  }
  return passed(fmt::format("over {} saves among inserts", grouped(all_saves)));
}

Outcome race(uint32_t promise, uint64_t (Round::*play)(), Context& context) {
  skip_unless(context.traits().promised(promise), "the filter does not promise it");
  const unsigned threads = std::min(core_count(), kMostThreads);
  skip_unless(threads > 1, "threads cannot meet on one core: give wilt two", Reason::power);
  const Setting setting = nearest_setting(context, kSetting);
  int rounds = 0;
  Outcome outcome = context.attempt([&] {
    const bool has_exact_count =
        promise == WILT_CONCURRENT_INSERTS && Round(context, setting, 1).shows_an_exact_count();
    uint64_t overlaps = 0;
    while (overlaps < kOverlapsWanted) {
      skip_unless(++rounds <= kMostRounds, "the machine was too busy for the threads to meet",
                  Reason::power);
      overlaps += (Round(context, setting, threads, has_exact_count).*play)();
    }
    return passed(fmt::format("over {} calls that overlapped, on {} threads",
                              grouped(kOverlapsWanted), threads));
  });
  if (outcome.status != Status::fail) return outcome;

  // Threads are to blame only if one thread does no harm, in a good deal more work.
  constexpr int kControlRounds = 16;
  const Outcome control = context.attempt([&] {
    for (int i = 0; i < kControlRounds; ++i) (Round(context, setting, 1).*play)();
    return Outcome();
  });
  if (control.status == Status::fail) return as_unrelated(control);
  outcome.failures[0].reduce_to({Condition::threads});
  return outcome;
}

}  // namespace

std::vector<Check> threads_checks() {
  return {
      {.id = "threads.lookups",
       .claim = "Concurrent lookups, where promised, answer as one thread does",
       .cause = "A lookup keeps scratch state in the filter, or in a global",
       .finds = {Symptom::wrong_answer, {Condition::threads}},
       .run = std::bind_front(race, WILT_CONCURRENT_LOOKUPS, &Round::race_lookups)},
      {.id = "threads.inserts",
       .claim = "Concurrent inserts, where promised, lose no key, nor any of an exact count",
       .cause = "A word is read, changed and written back: do that atomically, or under a lock",
       .finds = {Symptom::lost_key, {Condition::threads}},
       .run = std::bind_front(race, WILT_CONCURRENT_INSERTS, &Round::race_inserts)},
      {.id = "threads.saves",
       .claim = "A save among concurrent inserts, where promised, loads and has every earlier key",
       .cause = "The header and the table are copied at different moments: hold one lock over both",
       .finds = {Symptom::lost_key, {Condition::save, Condition::threads}},
       .run = saves_are_whole},
  };
}

}  // namespace wilt
