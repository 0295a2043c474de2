// Requests at the edges of what can be asked. Each may be refused; one that is accepted must work.
#include <algorithm>
#include <cerrno>
#include <cmath>
#include <csignal>

#include "wilt/base/process/memory.h"
#include "wilt/base/text.h"
#include "wilt/checking/rates.h"
#include "wilt/checking/statistics/ideal_filter.h"
#include "wilt/properties/checks.h"
#include "wilt/properties/model/generators.h"
#include "wilt/properties/model/guard_pages.h"
#include "wilt/properties/model/shrinking.h"

namespace wilt {
namespace {

size_t resumed_at(const Context& context) {
  return context.note.empty() ? 0 : std::stoul(context.note);
}

// Some allocators abort where others return null. While this lives, an abort that follows a
// failed allocation is no finding, and the check goes on in a fresh process with `note`.
class ExcuseFailedAllocation {
 public:
  ExcuseFailedAllocation(Context& context, const std::string& note) {
    excuse_ = [&context, note] { context.hand_over(note); };
    struct sigaction action {};
    action.sa_flags = SA_RESETHAND | SA_NODEFER | SA_ONSTACK;
    action.sa_handler = [](int signal) {
      if (errno == ENOMEM) excuse_();
      raise(signal);
    };
    sigaction(SIGABRT, &action, &before_);
  }
  ~ExcuseFailedAllocation() { sigaction(SIGABRT, &before_, nullptr); }

 private:
  static inline std::function<void()> excuse_;
  struct sigaction before_ {};
};

// Rates of 0 and 1 are left out: the contract gives them no meaning.
Outcome edge_settings(Context& context) {
  constexpr uint64_t kCapacities[] = {0, 1, 2, 3, 100, 1000, 10'000};
  constexpr double kRates[] = {0.01, 0.5,   0.7,   0.9,   0.99,   0.999999, 1 - 0x1p-53,
                               1e-9, 1e-12, 1e-20, 1e-40, 1e-100, 1e-300,   0x1p-1074};
  const std::unique_ptr<Target> target = guarded(context.target);
  // A blocked filter really does need gigabytes for a few keys at the lowest rates.
  const AllocationLimit limit(uint64_t{1} << 29);
  Tally tally;
  for (size_t i = resumed_at(context); i < std::size(kCapacities); ++i) {
    const ExcuseFailedAllocation excuse(context, std::to_string(i + 1));
    const uint64_t capacity = kCapacities[i];
    for (const double rate : kRates) {
      const Step ask{Step::lookup, {}, 4};
      const Step fill = filling(context.random, std::min<uint64_t>(capacity, 100) + 3);
      const Script script{
          {capacity, rate}, context.random.next(), {ask, fill, {Step::reload}, ask}};
      errno = 0;
      if (auto failure = try_script(context, *target, script, tally)) return *failure;
    }
  }
  return {Status::pass,
          "capacities from 0, at rates from 10^-323 to just under 1, refused or served"};
}

constexpr uint64_t kRoom = uint64_t{4} << 20;

// The filter, if it can be made and can take a key in kRoom bytes. Dying for want of memory is no
// finding: the check then goes on in a fresh process, at the request named `next`.
std::optional<Subject> create_small(Context& context, Setting setting, const std::string& next) {
  const auto within_room = [&](const auto& allocate) {
    context.hand_over(next);
    bool done = false;
    try {
      const AllocationLimit limit(kRoom);
      errno = 0;
      done = allocate() && errno != ENOMEM;
    } catch (const Violation&) {  // a pipe's server died
      std::_Exit(0);
    } catch (const std::exception&) {  // a refusal, or no memory
    }
    context.hand_over("");
    return done;
  };
  context.trying(fmt::format("create({}, {}), then use it", setting.capacity, setting.rate));
  const KeyList key = KeyStream(context.target.traits(), context.random).take(1);
  std::optional<Subject> subject;
  const auto create = [&] {
    return subject.emplace(context.target, setting, context.random.seed()), true;
  };
  if (!within_room(create)) return std::nullopt;
  // A size that wrapped to nothing shows here; a filter that allocates late does so below.
  if (!context.target.traits().seals) subject->hits(key);
  if (!within_room([&] { return subject->filter().insert(key) == 1; })) return std::nullopt;
  return subject;
}

// Fills a small part of a filter whose capacity no machine could give it in the memory it took.
// An honest one grows as it goes, or takes its size from its keys.
std::optional<Outcome> use_oversized(Context& context, Subject& subject, uint64_t count,
                                     double alpha) {
  KeyStream keys(context.target.traits(), context.random);
  const KeyStream stored = keys;
  const uint64_t added = subject.offer(keys, count);
  // Running out of memory is a fair reason to refuse.
  if (added < count || !subject.filter().seal()) return std::nullopt;
  subject.require_held(stored, kBatchKeys);
  const RateResult result =
      judge_instance({.promise = subject.promise(), .alpha = alpha, .most_queries = 100'000},
                     [&](uint64_t queries) {
                       return Sample{subject.hits(keys, queries), queries};
                     });
  Verdicts verdicts;
  if (!verdicts.add(
          fmt::format("with {} keys of {}", grouped(added), grouped(subject.setting().capacity)),
          result))
    return std::nullopt;
  return verdicts.outcome();
}

// A size that wraps around gives a small filter for a large request. Under a tight limit on memory
// a sound filter fails at once, so that many capacities can be tried for one that is accepted.
Outcome huge_capacities(Context& context) {
  constexpr uint64_t kKeysToOverfill = 3'000'000;  // kRoom bytes at a rate of 10^-4
  const double rate = nearest_setting(context, {100'000, 1e-4}).rate;
  // Each request is a list of capacities, of which the first that is accepted is tried.
  std::vector<std::vector<uint64_t>> requests(1);
  for (double bits = 0.45 * 0x1p32; bits < 1.1 * 0x1p32; bits += 8.0 * kRoom / 2.5) {
    requests[0].push_back(bits / textbook_bits_per_key(rate));
  }
  for (const int power : {31, 32, 35, 61, 63}) {
    requests.push_back({(uint64_t{1} << power) + 1000});
    if (power >= 32)
      requests.push_back(
          {static_cast<uint64_t>(std::ldexp(1, power + power / 63) / textbook_bits_per_key(rate)) +
           1000});
  }
  requests.push_back({UINT64_MAX});

  for (size_t i = resumed_at(context); i < requests.size(); ++i) {
    for (const uint64_t capacity : requests[i]) {
      std::optional<Subject> subject =
          create_small(context, {capacity, rate}, std::to_string(i + 1));
      if (!subject) continue;
      const bool sized_by_keys = context.target.traits().seals;
      const uint64_t count = i == 0 && !sized_by_keys ? kKeysToOverfill : 50'000;
      if (auto failure = use_oversized(context, *subject, count, context.alpha / requests.size()))
        return *failure;
      break;
    }
  }
  return {Status::pass, "capacities up to 2^64 - 1 refused, served, or too large for memory"};
}

Outcome memory_use(Context& context) {
  skip_unless(!context.target.traits().remote, "the filter lives in another process");
  const uint64_t before = allocated_bytes();
  uint64_t most = 0;
  const auto weigh = [&](const std::string& after) {
    most = std::max(most, std::max(allocated_bytes(), before) - before);
    require(most < kFarTooMuch, "holds {} MiB more after {}", grouped(most >> 20), after);
  };
  const Setting small = nearest_setting(context, {100, 0.01});
  std::vector<Trial> live;
  while (live.size() < 8) {
    live.push_back(full_trial(context, small));
    weigh(fmt::format("making {} filters for {}", live.size(), describe(small)));
  }
  live[0].ask(1'000'000);
  weigh("a million lookups");
  const Setting large = nearest_setting(context, {100'000, 1e-4});
  for (int made = 1; made <= 2500; ++made) {
    start_trial(context, large, 1);
    if (made % 100 == 0)
      weigh(fmt::format("making and destroying {} filters for {}", grouped(made), describe(large)));
  }
  return {Status::pass,
          fmt::format("at most {} MiB more after 2,500 filters and a million lookups", most >> 20)};
}

}  // namespace

std::vector<Check> extreme_checks() {
  return {
      {.id = "settings.edge",
       .claim = "A capacity of 0 and rates near 0 and 1 are refused, or give a working filter",
       .cause = "Sizing gives no bits or no probes, or too many for a fixed array",
       .run = edge_settings},
      {.id = "settings.huge",
       .claim = "A huge capacity is refused, and does not wrap around to a small filter",
       .cause = "The size is computed in 32 bits, or overflows 64: check it before allocating",
       .run = huge_capacities},
      {.id = "memory.bounded",
       .claim = "Small filters, lookups and destroyed filters do not pile up memory",
       .cause = "A call leaks, or each filter reserves a large fixed buffer",
       .run = memory_use},
  };
}

}  // namespace wilt
