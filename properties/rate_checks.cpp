// The promised rate on ordinary keys, over capacities and rates.
#include <algorithm>
#include <cmath>

#include "wilt/base/text.h"
#include "wilt/checking/rates.h"
#include "wilt/checking/statistics/ideal_filter.h"
#include "wilt/properties/checks.h"

namespace wilt {
namespace {

std::vector<Setting> grid(const std::vector<uint64_t>& capacities,
                          const std::vector<double>& rates) {
  std::vector<Setting> settings;
  for (const uint64_t capacity : capacities) {
    for (const double rate : rates) settings.push_back({capacity, rate});
  }
  return settings;
}

// Settings that the target accepts in place of these can fail it, but cannot bear out the claim.
Outcome judge_as_claimed(Context& context, const std::vector<Setting>& settings) {
  Outcome outcome = judge_settings(context, settings);
  const auto accepted = [&](Setting setting) { return accepts(context.target, setting); };
  skip_unless(
      outcome.status != Status::pass || std::any_of(settings.begin(), settings.end(), accepted),
      "the target refuses these settings; at the nearest, " + outcome.summary);
  return outcome;
}

auto over(std::vector<Setting> settings) {
  return [settings = std::move(settings)](Context& context) {
    return judge_as_claimed(context, settings);
  };
}

// Sizing that rounds the wrong way shows just under a power of two, or of ten.
Outcome sweep(Context& context) {
  std::vector<Setting> settings;
  for (const double rate :
       {0.5, 0.3, 0.2, 0.1, 0.06, 0.03, 0.02, 0.0075, 0.0038, 0.0019, 1e-3, 4.8e-4, 2.4e-4, 1e-4}) {
    const uint64_t capacity =
        settings.size() % 4 == 0 ? 65'536 : context.random.between(50'000, 100'000);
    settings.push_back({capacity, rate});
  }
  return judge_as_claimed(context, settings);
}

// A size that is rounded up, as to a power of two, hides a bad formula at most capacities. The rate
// then climbs with the capacity, and drops at each step in size. This looks for the last capacity
// before a step; a fresh filter is judged there, so the search does not bias the test.
Outcome tightest(Context& context) {
  constexpr int kPoints = 5;
  const double ratio = std::exp2(1.0 / kPoints);
  const Setting start = nearest_setting(context, {50'000, 0.01});
  const auto excess_at = [&](uint64_t capacity) {
    if (!accepts(context.target, {capacity, start.rate})) return 0.0;
    Trial trial = full_trial(context, {capacity, start.rate});
    return trial.ask(40'000).hits / std::max(trial.subject.promise(), 1e-300);
  };
  uint64_t low = start.capacity;
  double worst = 0;
  for (int i = 0; i < kPoints; ++i) {
    const uint64_t capacity = start.capacity * std::pow(ratio, i);
    if (const double excess = excess_at(capacity); excess > worst) low = capacity, worst = excess;
  }
  for (uint64_t step = low * (ratio - 1) / 2; step > low / 400; step /= 2) {
    if (excess_at(low + step) > worst / 2) low += step;
  }
  return judge_settings(context, {{low, start.rate}});
}

Outcome small(Context& context) {
  std::vector<Setting> settings = grid({20, 53, 100, 256, 1000}, {0.1, 0.01, 1e-3, 1e-4});
  settings.push_back({context.random.between(2000, 5000), 0.01});
  settings.push_back({10'000, 1e-3});
  return judge_as_claimed(context, settings);
}

// Past 2^32 bits even with textbook sizing. The rate is watched as the filter fills, because it
// must hold all the way, and a filter that uses too few of its bits breaks it early.
Outcome huge(Context& context) {
  const double rate = nearest_setting(context, {1'000'000, 1e-7}).rate;
  skip_unless(!context.target.traits().seals,
              "a build-once filter of 2^32 bits needs more memory than --deep takes");
  // A filter that stops at 2^32 or 2^31 bits is tried where a modulus is most biased.
  Setting setting;
  for (const double bits : {1.25 * 0x1p32, 0.7 * 0x1p32, 0.7 * 0x1p31}) {
    setting = {static_cast<uint64_t>(bits / textbook_bits_per_key(rate)), rate};
    if (accepts(context.target, setting)) break;
  }
  context.trying(fmt::format("fill a filter for {}", describe(setting)));
  Trial trial = start_trial(context, setting, 0);
  constexpr int kStages = 8;
  for (int stage = 1;; ++stage) {
    const KeyStream keys = trial.absent;
    const uint64_t added = trial.subject.add(trial.absent, setting.capacity / kStages);
    trial.subject.require_held(keys, std::min<uint64_t>(added, 1'000'000));
    const RateTest test{.promise = trial.subject.promise(),
                        .alpha = context.alpha / kStages,
                        .most_queries = stage < kStages ? 2'000'000U : 2'000'000'000U};
    const RateResult result =
        judge_instance(test, [&](uint64_t queries) { return trial.ask(queries); });
    if (stage < kStages && result.verdict != Verdict::broken) continue;
    Verdicts verdicts;
    verdicts.add(fmt::format("with {} of {} keys", grouped(trial.subject.stored()),
                             grouped(setting.capacity)),
                 result);
    return verdicts.outcome();
  }
}

}  // namespace

std::vector<Check> rate_checks() {
  const std::string floor =
      "The hash has too few bits, probes repeat, or a blocked filter is sized as a classic one";
  return {
      {.id = "rate.typical",
       .claim = "The rate holds at 100,000 keys and 1%, or at the nearest setting accepted",
       .cause = "The filter is too small for its promise, or its probes are not independent",
       .run =
           [](Context& context) {
             return judge_settings(context, {{100'000, 0.01}});
           },
       .role = Role::rate,
       .untimed = true},
      {.id = "rate.sweep",
       .claim = "The rate holds for promises from 0.5 to 0.0001",
       .cause = "The sizing formula is wrong for this layout, or rounds down",
       .run = sweep,
       .role = Role::rate},
      {.id = "rate.tightest",
       .claim = "The rate holds where rounding the size up adds nothing",
       .cause = "The sizing formula gives too few bits, and rounding hides that at most capacities",
       .run = tightest,
       .role = Role::rate},
      {.id = "rate.low",
       .claim = "The rate holds at 10^-5 and 10^-6, on up to a million keys",
       .cause = floor,
       .run = over({{100'000, 1e-5}, {1'048'576, 1e-6}}),
       .role = Role::rate},
      {.id = "rate.small",
       .claim = "The mean rate holds for 20 to 10,000 keys",
       .cause = "Double hashing repeats probes in a small table: draw each probe afresh",
       .run = small,
       .role = Role::rate},
      {.id = "rate.tiny",
       .claim = "Under 20 keys, the mean rate is no worse than textbook sizing gives",
       .cause = "Probes cycle in a table of few bits: draw each afresh, or set a least size",
       .run = over(grid({1, 2, 5, 10, 19}, {0.01, 1e-4})),
       .role = Role::rate},
      {.id = "rate.lowest",
       .claim = "The rate holds at 10^-7 on ten million keys, and at 10^-6 on few",
       .cause = floor,
       .run = over({{50, 1e-5}, {1000, 1e-6}, {10'000'000, 1e-7}}),
       .deep = true},
      {.id = "rate.huge",
       .claim = "A filter past 2^32 bits, or as near as it goes, keeps its keys and its rate",
       .cause = "An index or a hash is cut to 31 or 32 bits, or reduced with a bias",
       .run = huge,
       .deep = true},
  };
}

}  // namespace wilt
