// The promised rate: over settings, after each operation, and on keys with structure.
#include <algorithm>
#include <cmath>

#include "wilt/base/text.h"
#include "wilt/checking/histories.h"
#include "wilt/checking/outcomes.h"
#include "wilt/checking/statistics/ideal_filter.h"
#include "wilt/checking/transcript.h"
#include "wilt/properties/checks.h"

namespace wilt {
namespace {

using Settings = std::vector<Setting>;

Settings grid(const std::vector<uint64_t>& capacities, const std::vector<double>& rates) {
  Settings settings;
  for (const uint64_t capacity : capacities) {
    for (const double rate : rates) settings.push_back({capacity, rate});
  }
  return settings;
}

// Settings that the target accepts in place of these can fail it, but cannot bear out the claim.
Outcome at_settings(const Settings& settings, Context& context) {
  Outcome outcome = judge_settings(context, settings);
  const auto accepted = [&](Setting setting) { return accepts(context, setting); };
  if (outcome.status != Status::pass || std::any_of(settings.begin(), settings.end(), accepted)) {
    return outcome;
  }
  return skipped(Reason::refused,
                 "the target refuses these settings; at the nearest, " + outcome.summary);
}

// Sizing that rounds the wrong way shows just under a power of two, or of ten.
Outcome sweep(Context& context) {
  Settings settings;
  for (const double rate :
       {0.5, 0.3, 0.2, 0.1, 0.06, 0.03, 0.02, 0.0075, 0.0038, 0.0019, 1e-3, 4.8e-4, 2.4e-4, 1e-4}) {
    const bool round = settings.size() % 4 == 0;
    settings.push_back({round ? 65'536 : context.random.between(50'000, 100'000), rate});
  }
  return at_settings(settings, context);
}

Outcome small(Context& context) {
  Settings settings = grid({20, 53, 100, 256, 1000}, {0.1, 0.01, 1e-3, 1e-4});
  settings.push_back({context.random.between(2000, 5000), 0.01});
  settings.push_back({10'000, 1e-3});
  return at_settings(settings, context);
}

// A size that is rounded up, as to a power of two, hides a bad formula at most capacities. The rate
// then climbs with the capacity, and drops at each step in size. This looks for the last capacity
// before a step; a fresh filter is judged there, so the search does not bias the test.
Outcome tightest(Context& context) {
  constexpr int kPointsInAnOctave = 5;
  constexpr uint64_t kQueries = 40'000, kFinestStep = 400;  // as a part of the capacity
  // At a step the rate falls to half, or less. By chance it stays within this: four standard
  // errors.
  constexpr double kNoDrop = 0.75;
  const double ratio = std::exp2(1.0 / kPointsInAnOctave);
  const Setting start = nearest_setting(context, {kConcentratedCapacity, kUsualRate});
  const auto excess_at = [&](uint64_t capacity) {
    if (!accepts(context, {capacity, start.rate})) return 0.0;
    SampleFilter filter = SampleFilter(context, {capacity, start.rate}).fill();
    return filter.ask_ordinary(kQueries).rate() / std::max(filter.promise(), 1e-300);
  };
  uint64_t best = start.capacity;
  double highest = 0, lowest = HUGE_VAL;
  for (int i = 0; i < kPointsInAnOctave; ++i) {
    const uint64_t capacity = start.capacity * std::pow(ratio, i);
    const double excess = excess_at(capacity);
    if (excess > highest) best = capacity;
    highest = std::max(highest, excess);
    lowest = std::min(lowest, excess);
  }
  const bool has_steps = lowest < kNoDrop * highest;
  for (uint64_t step = best * (ratio - 1); has_steps && step > best / kFinestStep; step /= 2) {
    if (excess_at(best + step) > kNoDrop * highest) best += step;
  }
  return judge_rate(context, {{best, start.rate}}, context.alpha);
}

// Past 2^32 bits even with textbook sizing. The rate is watched as the filter fills, because it
// must hold all the way, and a filter that uses too few of its bits breaks it early.
Outcome huge(Context& context) {
  constexpr int kStages = 8;
  constexpr uint64_t kKeysVerified = 1'000'000;  // in each stage
  constexpr uint64_t kQueriesOnTheWay = 2'000'000, kQueriesAtTheEnd = 2'000'000'000;
  const double rate = nearest_setting(context, {1'000'000, 1e-7}).rate;
  skip_unless(!context.traits().built_once(),
              "a build-once filter of 2^32 bits needs more memory than --deep takes");
  // A filter that stops at 2^32 or 2^31 bits is tried where a modulus is most biased.
  Setting setting;
  for (const double bits : {1.25 * 0x1p32, 0.7 * 0x1p32, 0.7 * 0x1p31}) {
    setting = {static_cast<uint64_t>(bits / textbook_bits_per_key(rate)), rate};
    if (accepts(context.target, setting)) break;
  }
  context.note_case(spell(setting) + ", and fill it with any keys");
  SampleFilter filter(context, setting);
  RateResult result;
  for (int stage = 1; stage <= kStages && result.decision != Decision::broken; ++stage) {
    const KeyStream keys = filter.ordinary_keys();
    filter.require_held(keys,
                        std::min(filter.add_ordinary(setting.capacity / kStages), kKeysVerified));
    const RateTest test{.promise = std::max(filter.promise(), rate),
                        .alpha = context.alpha / kStages,
                        .most_queries = stage < kStages ? kQueriesOnTheWay : kQueriesAtTheEnd};
    result = judge_instance(test, [&](uint64_t queries) { return filter.ask_ordinary(queries); });
  }
  return outcome_of(result, fmt::format("with {} of {} keys", grouped(filter.stored()),
                                        grouped(setting.capacity)));
}

// A filter follows the asked rate wherever it would promise clearly less if it were asked for less.
// There its own rate is no excuse. One that ignores the asked rate, or is at its floor, is free.
Outcome follows_asked_rate(Context& context) {
  constexpr double kRates[] = {0.1, 0.03, 0.01, 3e-3, 1e-3, 1e-4, 1e-5, 1e-6, 1e-8};
  constexpr double kClearlyLess = 0.5;
  skip_without(context, Operation::rate);
  size_t followed = 0;
  for (const uint64_t wanted : {kConcentratedCapacity, uint64_t{200}}) {
    const uint64_t capacity = nearest_setting(context, {wanted, kUsualRate}).capacity;
    std::vector<std::pair<double, OwnRate>> stated;
    for (const double rate : kRates) {
      if (accepts(context, {capacity, rate}))
        stated.emplace_back(rate, own_rate(context, {capacity, rate}));
    }
    for (const auto& [asked, own] : stated) {
      if (stated.back().second.most() >= kClearlyLess * own.least()) continue;
      ++followed;
      if (own.least() <= kMargin * asked) continue;
      Outcome outcome = failed(
          {Symptom::rate,
           fmt::format("promises {} where {} was asked, though it follows the asked rate",
                       percent(own.mean), percent(asked)),
           spell(Setting{capacity, asked}) + ", fill it with any keys, and ask for its rate"});
      outcome.rate = {own.mean, asked};
      return outcome;
    }
  }
  return passed(followed == 0 ? "its promise does not depend on the asked rate"
                              : fmt::format("kept at {}", counted(followed, "setting")));
}

struct History {
  FilterMaker make;
  Condition condition;
  std::vector<Operation> needs;
  bool after_inserts = false;  // it must take keys again, or answer before it is full
  uint64_t least_capacity = 50;
};

Outcome after(const History& history, Context& context) {
  for (const Operation operation : history.needs) skip_without(context, operation);
  skip_unless(!history.after_inserts || !context.traits().built_once(), "the filter is build-once");
  skip_unless(history.condition != Condition::repeats || !context.traits().promised(WILT_SLOTS),
              "the filter promises only slots");
  return judge_settings(context, grid({history.least_capacity, 1000, 60'000}, {kUsualRate}),
                        {.make = history.make, .conditions = {history.condition}});
}

constexpr char kNotEmptyCause[] = "Memory is not zeroed, or an empty slot matches some fingerprint";

// An empty filter that says yes shows why, whatever the rate of a full one.
Outcome before_it_is_full(Context& context) {
  Outcome outcome = after({partly_full, Condition::part_full, {}, true}, context);
  for (Failure& failure : outcome.failures) {
    if (failure.symptom != Symptom::rate) continue;
    const Outcome when_empty = context.attempt([&] {
      const RateCase empty{nearest_setting(context, kTypicalSetting), empty_filter};
      return outcome_of(test_rate(context, empty, context.alpha), "");
    });
    if (when_empty.status == Status::fail) failure.cause = kNotEmptyCause;
  }
  return outcome;
}

// A grown filter's rate comes mostly from its first, small stages, so it is never concentrated.
Outcome growth(Context& context) {
  skip_unless(context.traits().promised(WILT_GROWS), "the filter does not promise to grow");
  const Setting setting = nearest_setting(context, {200, kUsualRate});
  Outcomes outcomes(context);
  for (const uint64_t factor : {10, 100}) {
    const RateCase rate_case{setting,
                             std::bind_front(grown, factor),
                             {Condition::overfill},
                             fmt::format("{} times as many keys", factor)};
    if (!outcomes.already_failed(rate_case.conditions)) {
      outcomes.add(judge_rate(context, rate_case, context.alpha / 2));
    }
  }
  return outcomes.result();
}

// Each series is judged on many small filters. A large one is dearer, so one instance screens for
// a fault that only size shows, and only a suspect is judged over many.
Outcome on_series(std::vector<KeySeries> (*list)(const Traits&), Context& context) {
  constexpr uint64_t kLeastFilters = 64;
  constexpr double kScreeningAlpha = 1e-3;
  const Setting small = nearest_setting(context, {300, kUsualRate});
  const Setting large = nearest_setting(context, {20'000, 1e-3});
  skip_unless(2 * std::max(small.capacity, large.capacity) <= kSeriesLength,
              "the target takes no small capacity", Reason::refused);
  const std::vector<KeySeries> all = list(context.traits());
  skip_unless(!all.empty(), "the target takes none of this check's keys");
  Conditions conditions = {Condition::structured_keys};
  if (list == wide_names) conditions.insert(Condition::unicode);
  const double alpha = context.alpha / (2 * all.size());
  Outcomes outcomes(context);
  for (const KeySeries& series : all) {
    RateCase rate_case{small, std::bind_front(filled_from, std::cref(series)), conditions,
                       series.name, kLeastFilters};
    if (outcomes.already_failed(rate_case.conditions)) break;
    outcomes.add(judge_rate(context, rate_case, alpha));
    if (outcomes.already_failed(rate_case.conditions | conditions_of(large, Symptom::rate)))
      continue;
    rate_case.setting = large;
    const Outcome on_large = context.attempt([&] {
      const RateTest screen{promise_to_judge(context, rate_case), kScreeningAlpha};
      const bool suspect =
          judge_instance(screen, rate_case.make(context, large)).decision == Decision::broken;
      return suspect ? judge_rate(context, rate_case, alpha) : Outcome();
    });
    if (on_large.status != Status::pass || on_large.rate) outcomes.add(on_large);
  }
  return outcomes.result();
}

Fault rate_with(const Conditions& conditions) { return {Symptom::rate, conditions}; }

}  // namespace

std::vector<Check> rate_checks() {
  using enum Condition;
  using std::bind_front;
  const std::string floor = "The hash or the fingerprint has too few bits for so low a rate";
  return {
      {.id = "rate.typical",
       .claim = "The rate holds at 100,000 keys and 1%, or at the nearest setting accepted",
       .cause = "The filter is too small for its promise, or parts of its hash are not independent",
       .finds = rate_with({}),
       .run =
           [](Context& context) {
             return judge_settings(context, {kTypicalSetting}, {.precise = true});
           },
       .essential = true},
      {.id = "rate.sweep",
       .claim = "The rate holds for promises from 0.5 to 0.0001",
       .cause = "The sizing formula is wrong for this layout, or rounds down",
       .finds = rate_with({low_rate}),
       .run = sweep,
       .work = 4},
      {.id = "rate.tightest",
       .claim = "The rate holds where rounding the size up adds nothing",
       .cause = "The sizing formula gives too few bits, and rounding hides that at most capacities",
       .finds = rate_with({tight_capacity}),
       .run = tightest,
       .work = 1.2},
      {.id = "rate.low",
       .claim = "The rate holds at 10^-5 and 10^-6, on up to a million keys",
       .cause = floor,
       .finds = rate_with({low_rate, very_low_rate}),
       .run = bind_front(at_settings, Settings{{100'000, 1e-5}, {1'048'576, 1e-6}}),
       .work = 20},
      {.id = "rate.small",
       .claim = "The mean rate holds for 20 to 10,000 keys",
       .cause = "In a small table a key's positions repeat or overlap, or the size is rounded down",
       .finds = rate_with({small_capacity}),
       .run = small,
       .work = 6},
      {.id = "rate.tiny",
       .claim = "Under 20 keys, the mean rate is no worse than textbook sizing gives",
       .cause = "A table of few cells has too few distinct positions: set a least size",
       .finds = rate_with({small_capacity, tiny_capacity}),
       .run = bind_front(at_settings, grid({1, 2, 5, 10, 19}, {0.01, 1e-4})),
       .work = 4},
      {.id = "rate.lowest",
       .claim = "The rate holds at 10^-7 on ten million keys, and at 10^-6 on few",
       .cause = floor,
       .finds = rate_with({low_rate, very_low_rate}),
       .run = bind_front(at_settings, Settings{{50, 1e-5}, {1000, 1e-6}, {10'000'000, 1e-7}}),
       .work = 300,
       .deep = true},
      {.id = "rate.huge",
       .claim = "A filter past 2^32 bits, or as near as it goes, keeps its keys and its rate",
       .cause = "An index or a hash is cut to 31 or 32 bits, or reduced with a bias",
       .finds = rate_with({large_capacity, huge_capacity}),
       .run = huge,
       .work = 500,
       .deep = true},
      {.id = "rate.own",
       .claim = "A promise of the filter's own that follows the asked rate keeps to 1.25 times it",
       .cause = "The filter is sized for a higher rate than was asked, and says so",
       .finds = rate_with({own_promise}),
       .run = follows_asked_rate},
      {.id = "rate.part-full",
       .claim = "The rate holds in a filter that is empty or partly full",
       .cause = kNotEmptyCause,
       .finds = rate_with({part_full}),
       .run = before_it_is_full},
      {.id = "rate.after-repeats",
       .claim = "The rate holds when keys are inserted twice",
       .cause = "A repeat takes a new slot or new bits",
       .finds = rate_with({repeats}),
       .run = bind_front(after, History{filled_twice, repeats})},
      {.id = "rate.after-clear",
       .claim = "A cleared filter has forgotten its keys",
       .cause =
           "Clearing misses part of the table or of its state, often by counting words as bytes",
       .finds = rate_with({clear}),
       .run = bind_front(after, History{cleared_and_refilled, clear, {Operation::clear}, true})},
      {.id = "rate.after-remove",
       .claim = "A removed key is absent again",
       .cause = "Removal does not find the key, or leaves it or some of its counters in place",
       .finds = rate_with({removal}),
       .run = bind_front(after, History{half_removed, removal, {Operation::remove}, false, 300})},
      {.id = "rate.after-merge",
       .claim = "The rate holds in the union of two half-full filters",
       .cause = "The merge sets more than the union of the two, or forgets how full that is",
       .finds = rate_with({merge}),
       .run = bind_front(after, History{merged_from_halves, merge, {Operation::merge}})},
      {.id = "rate.after-load",
       .claim = "The rate holds after save and load",
       .cause =
           "Some state is lost on the way, such as the number of probes or how full the filter is",
       .finds = rate_with({save}),
       .run =
           bind_front(after, History{saved_and_loaded, save, {Operation::save, Operation::load}})},
      {.id = "rate.after-rebuild",
       .claim = "The rate holds after a rebuild, however full the filter was",
       .cause = "The new table is too small for its keys, or keeps too few bits of each",
       .finds = rate_with({rebuild}),
       .run = bind_front(after, History{rebuilt, rebuild, {Operation::rebuild}})},
      {.id = "rate.growth",
       .claim = "A filter that promises to grow keeps its rate at 10 and 100 times its capacity",
       .cause = "Every stage gets the whole rate: give later stages a shrinking share",
       .finds = rate_with({overfill}),
       .run = growth},
      {.id = "rate.counters",
       .claim = "The mean rate holds on counters, at many strides and in both byte orders",
       .cause = "The hash is weak, or linear, on keys that differ in few bits: add a final mix",
       .finds = rate_with({structured_keys}),
       .run = bind_front(on_series, counters),
       .work = 3},
      {.id = "rate.names",
       .claim = "The mean rate holds on URLs, UUIDs, addresses and keys with long shared parts",
       .cause = "Part of the key is not hashed, or its parts are combined too simply",
       .finds = rate_with({structured_keys}),
       .run = bind_front(on_series, names),
       .work = 2},
      {.id = "rate.text",
       .claim =
           "The mean rate of a filter of text holds on words of Cyrillic, Han, emoji and beyond",
       .cause = "Characters are cut to 8 or 16 bits, replaced or normalised: hash the bytes of the "
                "UTF-8",
       .finds = rate_with({structured_keys, unicode}),
       .run = bind_front(on_series, wide_names)},
  };
}

}  // namespace wilt
