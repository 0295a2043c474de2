#include "wilt/checking/rates.h"

#include <algorithm>
#include <cmath>

#include "wilt/base/text.h"
#include "wilt/checking/outcomes.h"
#include "wilt/checking/statistics/ideal_filter.h"
#include "wilt/checking/transcript.h"

namespace wilt {
namespace {

// A filter may promise far less than it was asked for. That is judged down to these rates, on one
// instance and as a mean, since a test costs queries in inverse proportion.
constexpr double kLowestOwnRate = 1e-6, kLowestOwnMeanRate = 1e-3;

// A pass takes about 16 / promise queries of one instance, or 60 / promise over many. These
// multiples leave room for bad luck. Where they are out of reach, a short test can still show a
// gross failure.
constexpr double kHitsForOne = 40, kHitsForMany = 150;
constexpr uint64_t kShortTestQueries = 2'000'000;

// So many hits tell 1.4 times the promise from 1.25 times. They are taken where that is cheap.
constexpr double kHitsToSharpen = 3000;
constexpr double kCheapQueriesForOne = 300'000, kCheapQueriesForMany = 100'000;

// The instances of a mean hold no more keys than this, unless that makes them too few.
constexpr uint64_t kMostKeysStored = 20'000'000, kFewestInstances = 300;

bool one_instance_suffices(const RateCase& rate_case) {
  return rate_case.least_instances == 0 && is_concentrated(rate_case.setting);
}

// Goes on with fresh filters when one has no more absent keys to give.
Ask endless(Context& context, const RateCase& rate_case) {
  return [&, ask = rate_case.make(context, rate_case.setting)](uint64_t queries) mutable {
    HitCount count = ask(queries);
    while (count.queries < queries) {
      ask = rate_case.make(context, rate_case.setting);
      const HitCount more = ask(queries - count.queries);
      if (more.queries == 0) break;
      count += more;
    }
    return count;
  };
}

Conditions conditions_of(const RateCase& rate_case) {
  return rate_case.conditions | conditions_of(rate_case.setting, Symptom::rate);
}

// The calls that make one filter of the case, and ask it until a few keys have answered yes.
std::string transcribe(Context& context, const RateCase& rate_case, double rate) {
  constexpr double kHitsShown = 5, kMostQueries = 100'000;
  Transcript transcript(context.target);
  Context recorded{transcript.target(), context.random, context.supervisor};
  rate_case.make(recorded, rate_case.setting)(std::min(kHitsShown / rate, kMostQueries));
  return transcript.text();
}

struct BrokenCase {
  RateCase rate_case;
  RateResult result;
};

// The same filling with ordinary keys is the control. It takes the blame if it breaks the promise
// too, or nearly, unless the case does far worse.
void drop_needless_history(Context& context, BrokenCase& broken, double alpha) {
  constexpr double kNearlyBroken = 1.15, kFarWorse = 3;
  const RateCase control{.setting = broken.rate_case.setting,
                         .by_asked_rate = broken.rate_case.by_asked_rate,
                         .precise = true};
  const RateResult result = test_rate(context, control, alpha);
  if (result.decision == Decision::broken && broken.result.rate() < kFarWorse * result.rate()) {
    broken = {control, result};
  } else if (result.rate() > kNearlyBroken * result.promise &&
             broken.result.rate() < kNearlyBroken * kMargin * result.rate()) {
    broken.rate_case.conditions = {};
  }
}

// Tries the typical setting, and then each half of it. Returns what the fault needs of the setting.
Conditions drop_needless_setting(Context& context, BrokenCase& broken, double alpha) {
  const Setting own = broken.rate_case.setting, typical = nearest_setting(context, kTypicalSetting);
  for (const Setting setting :
       {typical, {typical.capacity, own.rate}, {own.capacity, typical.rate}}) {
    if (setting == own) break;
    if (!accepts(context, setting)) continue;
    const RateResult result = test_rate(context, {setting}, alpha);
    if (result.decision != Decision::broken) continue;
    broken = {{setting}, result};
    break;
  }
  const Setting needed = broken.rate_case.setting;
  if (needed == typical) return {};
  // A small table does worse the lower its rate, so the rate is no separate condition there.
  if (needed.capacity < kConcentratedCapacity) {
    return conditions_of({needed.capacity, kUsualRate}, Symptom::rate);
  }
  const Conditions conditions = conditions_of(needed, Symptom::rate);
  return conditions.empty() ? Conditions{Condition::tight_capacity} : conditions;
}

std::string place_of(const RateCase& rate_case) {
  return fmt::format("at a capacity of {}{}{}", grouped(rate_case.setting.capacity),
                     rate_case.keys.empty() ? "" : ", on ", rate_case.keys);
}

Outcome diagnose(Context& context, BrokenCase broken, double alpha) {
  const std::string noted = context.supervisor.noted_case();
  if (!broken.rate_case.conditions.empty()) drop_needless_history(context, broken, alpha);
  const bool is_ordinary = broken.rate_case.conditions.empty();
  const Conditions needed =
      is_ordinary ? drop_needless_setting(context, broken, alpha) : broken.rate_case.conditions;

  Outcome outcome = outcome_of(broken.result, place_of(broken.rate_case));
  Failure& failure = outcome.failures.front();
  // Any capacity may happen to be a tight one.
  const Conditions of_setting =
      conditions_of(broken.rate_case) | Conditions{Condition::tight_capacity};
  failure.reduce_to(needed, is_ordinary ? of_setting : Conditions());
  if (!broken.rate_case.keys.empty() && !noted.empty()) failure.example += '\n' + noted;
  failure.example +=
      "\none such filter:\n" + transcribe(context, broken.rate_case, broken.result.rate());
  return outcome;
}

}  // namespace

Ask asking_ordinary(SampleFilter filter) {
  return std::bind_front(&SampleFilter::ask_ordinary,
                         std::make_shared<SampleFilter>(std::move(filter)));
}

Ask ordinary_filter(Context& context, Setting setting) {
  return asking_ordinary(SampleFilter(context, setting).fill());
}

// A filter may state the rate of its present bits, which differs from one small filter to the next.
OwnRate own_rate(Context& context, Setting setting) {
  constexpr uint64_t kKeysInAll = 200'000, kFewest = 16, kMost = 400;
  if (!context.traits().has(Operation::rate)) return {setting.rate};
  const auto draw = [&] { return SampleFilter(context, setting).fill().promise(); };
  const double first = draw();
  if (is_concentrated(setting)) return {first};
  const uint64_t most = std::clamp(kKeysInAll / (setting.capacity + 1), kFewest, kMost);
  double count = 1, sum = 0, squares = 0;  // of the differences from the first
  for (; count < (squares == 0 ? kFewest : most); ++count) {
    const double difference = draw() - first;
    sum += difference;
    squares += difference * difference;
  }
  const double variance = std::max(0.0, squares - sum * sum / count) / (count - 1);
  return {first + sum / count, std::sqrt(variance / count)};
}

double promise_to_judge(Context& context, const RateCase& rate_case) {
  const Setting setting = rate_case.setting;
  const double lowest = one_instance_suffices(rate_case) ? kLowestOwnRate : kLowestOwnMeanRate;
  double promise = std::max(own_rate(context, setting).most(), std::min(lowest, setting.rate));
  if (rate_case.by_asked_rate) promise = std::min(promise, setting.rate);
  return setting.capacity < kTinyCapacity ? textbook_rate({setting.capacity, promise}) : promise;
}

RateResult test_rate(Context& context, const RateCase& rate_case, double alpha) {
  const Setting setting = rate_case.setting;
  RateTest test{.promise = promise_to_judge(context, rate_case),
                .alpha = alpha,
                .least_instances = rate_case.least_instances};
  const bool one =
      one_instance_suffices(rate_case) && is_concentrated({setting.capacity, test.promise});
  if (rate_case.least_instances == 0) {
    test.cheap_queries =
        std::min(kHitsToSharpen / test.promise, one ? kCheapQueriesForOne : kCheapQueriesForMany);
    if (rate_case.precise) test.least_queries = test.cheap_queries;
  }
  if (context.deep) test.most_queries *= kDeepFactor;
  if ((one ? kHitsForOne : kHitsForMany) / test.promise > test.most_queries) {
    test.most_queries = kShortTestQueries;
  }
  test.most_instances =
      std::clamp(kMostKeysStored / (setting.capacity + 1), kFewestInstances, test.most_instances);

  if (one) return judge_instance(test, endless(context, rate_case));
  return judge_mean(test, [&](uint64_t queries) { return endless(context, rate_case)(queries); });
}

Outcome outcome_of(const RateResult& result, const std::string& where) {
  const std::string counts =
      fmt::format("{} of {} got yes, over {}", grouped(result.count.hits),
                  counted(result.count.queries, "absent key"), counted(result.instances, "filter"));
  Outcome outcome = passed(result.summary());
  if (result.decision == Decision::broken) {
    outcome = failed({Symptom::rate, fmt::format("{}, {}", result.summary(), where), counts});
  } else if (!can_be_broken(result.promise)) {
    outcome = skipped(Reason::power, fmt::format("a promise of {} is too loose for any rate to "
                                                 "break: state a real one",
                                                 percent(result.promise)));
  } else if (result.decision == Decision::undecided) {
    outcome =
        skipped(Reason::power, fmt::format("too little evidence {}: {}, against a promise of {}",
                                           where, counts, percent(result.promise)));
  }
  outcome.rate = {result.rate(), result.promise};
  return outcome;
}

Outcome judge_rate(Context& context, const RateCase& rate_case, double alpha) {
  return context.attempt([&] {
    context.note_case(fmt::format("fill and ask filters for {}{}{}", describe(rate_case.setting),
                                  rate_case.keys.empty() ? "" : ", on ", rate_case.keys));
    const RateResult result = test_rate(context, rate_case, alpha);
    if (result.decision == Decision::broken) return diagnose(context, {rate_case, result}, alpha);
    return outcome_of(result, place_of(rate_case));
  });
}

Outcome judge_settings(Context& context, const std::vector<Setting>& settings, RateCase rate_case) {
  constexpr uint64_t kFarLarger = 10;
  Outcomes outcomes(context);
  std::vector<Setting> judged;
  for (const Setting wanted : settings) {
    const Setting setting = rate_case.setting = nearest_setting(context, wanted);
    // A stand-in of another size belongs to another check.
    if (settings.size() > 1 && setting.capacity > kFarLarger * wanted.capacity) continue;
    // Nor does a stand-in add anything to a setting like it that was judged.
    const auto is_like = [&](Setting other) {
      const auto [low, high] = std::minmax(setting.capacity, other.capacity);
      return other.rate == setting.rate && high <= (setting == wanted ? low : 2 * low);
    };
    if (std::any_of(judged.begin(), judged.end(), is_like)) continue;
    if (outcomes.already_failed(conditions_of(rate_case))) continue;
    judged.push_back(setting);
    outcomes.add(judge_rate(context, rate_case, context.alpha / settings.size()));
  }
  return outcomes.result();
}

}  // namespace wilt
