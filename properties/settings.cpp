// Requests at the edges of what can be asked. Each may be refused; one that is accepted must work.
#include <algorithm>
#include <cmath>
#include <csignal>

#include "wilt/base/process/memory.h"
#include "wilt/base/text.h"
#include "wilt/checking/rates.h"
#include "wilt/checking/statistics/ideal_filter.h"
#include "wilt/properties/checks.h"
#include "wilt/properties/model/generators.h"
#include "wilt/properties/model/search.h"

namespace wilt {
namespace {

// Rates of 0 and 1 are left out: the contract gives them no meaning.
Outcome edge_settings(Context& context) {
  constexpr uint64_t kCapacities[] = {0, 1, 2, 3, 100, 1000, 10'000};
  constexpr double kRates[] = {0.01, 0.5,   0.7,   0.9,   0.99,   0.999999, 1 - 0x1p-53,
                               1e-9, 1e-12, 1e-20, 1e-40, 1e-100, 1e-300,   0x1p-1074};
  constexpr uint64_t kMostKeys = 100, kKeysPastCapacity = 3;
  // A blocked filter really does need gigabytes for a few keys at the lowest rates.
  ScriptSearch search(context, {.more_memory = kGibibyte / 2});
  for (const uint64_t capacity : kCapacities) {
    for (const double rate : kRates) {
      const Step ask{.op = Step::lookup, .count = 4};
      const Step fill =
          any_insert(context.random, std::min(capacity, kMostKeys) + kKeysPastCapacity);
      search.test({{capacity, rate}, context.random.next(), {ask, fill, {Step::reload}, ask}});
    }
  }
  return search.result(
      "capacities from 0, at rates from 10^-323 to just under 1, refused or served");
}

// A size that wraps around gives a small filter for a large request. Under this limit on memory a
// sound filter fails at once, so many capacities can be tried in search of one that is accepted.
constexpr uint64_t kSmallFilterBytes = 4 * kMebibyte;
// Enough for a runtime to report its own failure, and for a filter that grows as it is filled.
constexpr AttemptLimits kRoomy{.more_memory = kGibibyte};

// Capacities of which the first that is accepted is tried with this many keys.
struct HugeRequest {
  std::vector<uint64_t> capacities;
  uint64_t keys;
};

std::vector<HugeRequest> huge_requests(double rate) {
  // Enough to overfill kSmallFilterBytes at 10^-4; and a size that wrapped to nearly nothing.
  constexpr uint64_t kManyKeys = 3'000'000, kFewKeys = 50'000;
  constexpr uint64_t kJustPast = 1000;
  const auto capacity_of = [rate](double bits) {
    return static_cast<uint64_t>(bits / textbook_bits_per_key(rate));
  };
  // A filter may use up to twice the textbook's bits, so its size passes 2^32 somewhere in this
  // range. The steps are short enough to land on one that has wrapped to a small filter.
  HugeRequest near_32_bits{.keys = kManyKeys};
  for (double bits = 0.45 * 0x1p32; bits < 1.1 * 0x1p32; bits += 8.0 * kSmallFilterBytes / 2.5) {
    near_32_bits.capacities.push_back(capacity_of(bits));
  }
  std::vector<HugeRequest> requests = {near_32_bits};
  // Where the count of keys, of bits or of bytes passes a 32-bit or a 64-bit integer.
  for (const int power : {31, 32, 35, 61, 63}) {
    requests.push_back({{(uint64_t{1} << power) + kJustPast}, kFewKeys});
  }
  for (const double bits : {0x1p32, 0x1p35, 0x1p61, 0x1p64}) {
    requests.push_back({{capacity_of(bits) + kJustPast}, kFewKeys});
  }
  requests.push_back({{UINT64_MAX}, kFewKeys});
  return requests;
}

// An exception, a panic or an exit is a crude way to refuse. A wild write is not.
bool gave_up(const Failure& failure) {
  const int signal = failure.ending.signal;
  return failure.symptom != Symptom::hang &&
         (signal == 0 || signal == SIGABRT || signal == SIGILL || signal == SIGTRAP);
}

// Passes if the filter can be made, and can take a key, in kSmallFilterBytes. Skips as refused if
// the filter says no, and for memory if it gives up.
Outcome create_small(Context& context, Setting setting) {
  const auto create = [&] {
    SampleFilter filter(context, setting);
    skip_unless(filter.offer_ordinary(1) == 1 && errno != ENOMEM, "", Reason::refused);
    return Outcome();
  };
  Outcome outcome = context.attempt(create, {.more_memory = kSmallFilterBytes, .impatient = true});
  if (outcome.status == Status::fail && outcome.failures[0].symptom == Symptom::hang) {
    outcome = context.attempt(create, kRoomy);
    if (outcome.status == Status::pass) return skipped(Reason::memory, "");
  }
  if (outcome.status != Status::fail || !gave_up(outcome.failures[0])) return outcome;
  return skipped(Reason::memory, "");
}

// Fills a small part of a filter whose capacity no machine could give it in the memory it took.
// An honest one grows as it goes, or takes its size from its keys.
Outcome use_oversized(Context& context, Setting setting, uint64_t count, double alpha) {
  constexpr uint64_t kMostQueries = 100'000;
  SampleFilter filter(context, setting);
  const KeyStream stored = filter.ordinary_keys();
  // Running out of memory is a fair reason to refuse.
  if (filter.offer_ordinary(count) < count || !filter.filter().seal()) return {};
  filter.require_held(stored, kBatchKeys);
  const RateResult result =
      judge_instance({.promise = std::max(filter.promise(), setting.rate),
                      .alpha = alpha,
                      .most_queries = kMostQueries},
                     [&](uint64_t queries) { return filter.ask_ordinary(queries); });
  if (result.decision != Decision::broken) return {};
  Outcome outcome = outcome_of(
      result, fmt::format("with {} keys of {}", grouped(count), grouped(setting.capacity)));
  outcome.failures[0].example += '\n' + context.supervisor.noted_case();
  return outcome;
}

Outcome huge_capacities(Context& context) {
  constexpr uint64_t kMostKeysToBuildFrom = 50'000;
  const double rate = nearest_setting(context, {kTypicalSetting.capacity, 1e-4}).rate;
  const std::vector<HugeRequest> requests = huge_requests(rate);
  for (const HugeRequest& request : requests) {
    const uint64_t keys = context.traits().built_once() ? kMostKeysToBuildFrom : request.keys;
    for (const uint64_t capacity : request.capacities) {
      context.note_case(fmt::format("f1 = create({}, {}, any seed)\ninsert any {} distinct keys",
                                    capacity, rate, grouped(keys)));
      Outcome outcome = create_small(context, {capacity, rate});
      if (outcome.status == Status::skipped && outcome.reason == Reason::refused) continue;
      if (outcome.status == Status::pass) {
        const double alpha = context.alpha / requests.size();
        outcome = context.attempt(
            [&] {
              return use_oversized(context, {capacity, rate}, keys, alpha);
            },
            kRoomy);
      }
      if (outcome.status == Status::fail) return outcome;
      break;
    }
  }
  return passed("capacities up to 2^64 - 1 refused, served, or too large for memory");
}

}  // namespace

std::vector<Check> settings_checks() {
  return {
      {.id = "settings.edge",
       .claim = "A capacity of 0 and rates near 0 and 1 are refused, or give a working filter",
       .cause =
           "Sizing gives an empty or an impossible table at this setting: refuse it, or set bounds",
       .finds = {Symptom::crash, {Condition::extreme_rate}},
       .run = edge_settings},
      {.id = "settings.huge",
       .claim = "A huge capacity is refused, and does not wrap around to a small filter",
       .cause = "The size is computed in 32 bits, or overflows 64: check it before allocating",
       .finds = {Symptom::rate, {Condition::large_capacity, Condition::huge_capacity}},
       .run = huge_capacities},
  };
}

}  // namespace wilt
