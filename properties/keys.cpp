// A filter takes its capacity of keys, of any kind, and never loses one.
#include <algorithm>
#include <cmath>

#include "wilt/base/text.h"
#include "wilt/checking/failing_sizes.h"
#include "wilt/checking/keys/series.h"
#include "wilt/checking/least_load.h"
#include "wilt/checking/sample_filter.h"
#include "wilt/properties/checks.h"
#include "wilt/properties/model/generators.h"
#include "wilt/properties/model/search.h"

namespace wilt {
namespace {

Script full(Context& context, double size) {
  Script script = any_start(context, size);
  script.steps = {any_insert(context.random, script.setting.capacity)};
  return script;
}

// An edge key comes first, last or alone, and also before and after each other one.
Script edges(Context& context, double size) {
  constexpr uint64_t kMostCapacity = 200, kMostEdges = 30, kMostOthers = 3;
  Random& random = context.random;
  Script script = any_start(context, 0.5 + size / 2, kMostCapacity);
  Step step = any_insert(random, 0);
  for (uint64_t i = any_count(random, std::min(script.setting.capacity, kMostEdges)); i > 0; --i) {
    step.keys.push_back(random.one_in(8) ? "" : random.pick(edge_keys()));
  }
  script.steps = {step};
  if (random.one_in(2)) {
    const Step others = any_insert(random, random.between(0, kMostOthers));
    script.steps.insert(script.steps.begin() + random.below(2), others);
  }
  return script;
}

// A dozen keys of each short length; then three around each power of two, from 512 bytes to 1 MiB.
constexpr size_t kShortLengths = 300, kPowersOfTwo = 12;
Script lengths(Context& context, double size) {
  constexpr size_t kKeysOfALength = 12;
  constexpr Setting kRoomy{200, 1e-6};  // so that a lost key does not answer yes by chance
  Random& random = context.random;
  Script script{nearest_setting(context, kRoomy), random.next(), {any_insert(random, 0)}};
  std::vector<std::string>& keys = script.steps[0].keys;
  const auto number = static_cast<size_t>(std::lround(size * (kShortLengths + kPowersOfTwo)));
  if (number <= kShortLengths) {
    while (keys.size() < kKeysOfALength) keys.push_back(random.bytes(number));
  } else {
    const size_t power = size_t{256} << (number - kShortLengths);
    keys = {random.bytes(power - 1), random.bytes(power), random.bytes(power + 1)};
  }
  return script;
}

// Counters of 4, 8 and 16 bits wrap at the powers of two, and repeats must not use up capacity.
Script repeated(Context& context, double size) {
  constexpr int kWidestCounter = 16;
  constexpr double kMostCapacity = 500;
  Random& random = context.random;
  Script script = any_start(context, size, kMostCapacity);
  Step repeat = any_insert(random, 1);
  const auto counter_bits = 1 + std::lround(size * size * (kWidestCounter - 1));
  repeat.times = (uint64_t{1} << counter_bits) + (random.one_in(3) ? 1 : 0);
  Step rest = any_insert(random, script.setting.capacity - 1);
  rest.times = random.between(1, 3);
  script.steps = {repeat, rest};
  if (random.one_in(2)) std::swap(script.steps[0], script.steps[1]);
  if (random.one_in(2)) script.steps.pop_back();
  return script;
}

// Up to four times the capacity; or, since a small filter may have a large table, many keys more.
Script overfilled(Context& context, double size) {
  constexpr double kMostCapacity = 1000, kMostBeyond = 20'000;
  constexpr uint64_t kKeysAfterwards = 8;
  Script script = any_start(context, size, kMostCapacity);
  const uint64_t capacity = script.setting.capacity;
  const uint64_t count = capacity + any_count(context.random, 3 * capacity + kMostBeyond * size);
  script.steps = {any_insert(context.random, count), any_insert(context.random, kKeysAfterwards)};
  return script;
}

// Each key comes twice: after all the others, or at once.
Script repeated_series(const std::vector<KeySeries>& all, Context& context, double size) {
  constexpr uint64_t kLeastKeys = 4, kMostKeys = 2000;
  Random& random = context.random;
  const uint64_t count = kLeastKeys + any_count(random, kMostKeys * size);
  Script script{nearest_setting(context, {3 * count + kTinyCapacity, kUsualRate}),
                random.next(),
                {any_insert(random, 0)},
                true};
  KeyList keys;
  random.pick(all).append(random.one_in(2) ? 0 : random.next(), 0, 1, count, keys);
  Step& step = script.steps[0];
  step.times = random.between(1, 2);
  for (size_t i = 0; i < keys.size(); ++i)
    step.keys.insert(step.keys.end(), 3 - step.times, std::string(keys[i]));
  return script;
}

Outcome every_series(Context& context) {
  constexpr int kCasesOfEach = 20;
  std::vector<KeySeries> all = counters(context.traits());
  for (const KeySeries& series : names(context.traits())) all.push_back(series);
  skip_unless(!all.empty(), "the target takes none of this check's keys");
  return search_scripts(context, kCasesOfEach * all.size(), std::bind_front(repeated_series, all));
}

Script wide_text(Context& context, double size) {
  constexpr double kMostKeys = 30;
  Script script = any_sequence(context, size);
  for (Step& step : script.steps) {
    step.keys.resize(any_count(context.random, kMostKeys));
    for (std::string& key : step.keys) key = any_wide_text(context.random);
  }
  return script;
}

Outcome every_plane(Context& context) {
  skip_unless(context.traits().takes_text(), "the filter takes any bytes");
  return search_scripts(context, /*cases=*/300, wide_text);
}

Outcome every_length(Context& context) {
  skip_unless(context.traits().key_size == 0, "needs keys of any size");
  return search_scripts(context, 1 + kShortLengths + kPowersOfTwo, lengths);
}

// Many keys go faster without the model. Only a failure is tried again as a script, to reduce it.
Outcome fill_and_verify(Context& context, Setting setting) {
  constexpr uint64_t kFewEnough = 4096, kMostInAScript = 200'000;
  Script script{setting, context.random.next()};
  const KeyStream stream(context.traits(), context.random);
  const auto try_keys = [&](uint64_t first, uint64_t count) {
    return context.attempt([&] {
      KeyStream keys = stream.after(first);
      SampleFilter filter(context.target, setting, seed_of(script), keys);
      filter.add_ordinary(count);
      filter.seal();
      filter.require_held(stream.after(first), filter.stored());
      skip_unless(filter.stored() > 0, "the target stored no key", Reason::refused);
      return passed(counted(filter.stored(), "key"));
    });
  };
  context.note_case("");
  uint64_t first = 0, count = setting.capacity;
  Outcome outcome = try_keys(first, count);
  if (outcome.status != Status::fail) return outcome;
  context.supervisor.keep_if_cut_short(outcome);

  for (; count > kFewEnough; count = (count + 1) / 2) {
    if (try_keys(first, (count + 1) / 2).status == Status::fail) continue;
    if (try_keys(first + count / 2, (count + 1) / 2).status != Status::fail) break;
    first += count / 2;
  }
  const KeyList keys = stream.after(first).take(count);
  std::vector<std::string>& inserted = script.steps.emplace_back(Step{Step::insert_batch}).keys;
  for (size_t i = 0; i < keys.size(); ++i) inserted.emplace_back(keys[i]);
  if (count <= kMostInAScript) {
    ScriptSearch search(context);
    search.test(script);
    if (Outcome reduced = search.result(""); reduced.status == Status::fail) return reduced;
  }
  Failure& failure = outcome.failures[0];
  failure.example.insert(0, describe(script, context.traits()));
  failure.basis = Basis::unrelated;
  failure.conditions = conditions_of({setting.capacity, kUsualRate}, failure.symptom);
  return outcome;
}

struct Sweep {
  uint64_t every_up_to;  // each capacity up to this is tried,
  double step;           // and then each is larger than the last by about this share,
  uint64_t most;         // up to this
};

// Capacities rise, so the first failure is at the smallest.
Outcome sweep_capacities(Sweep sweep, Context& context) {
  constexpr double kRates[] = {0.01, 0.001, 0.1, 1e-5};
  const double accepted_rate = nearest_setting(context, {sweep.most, kUsualRate}).rate;
  Outcomes outcomes(context);
  uint64_t tried = 0;
  for (uint64_t capacity = 1; capacity <= sweep.most; ++capacity) {
    if (capacity > sweep.every_up_to)
      capacity += context.random.below(1 + 2 * sweep.step * capacity);
    Setting setting{capacity, context.random.pick(kRates)};
    if (!accepts(context, setting)) setting.rate = accepted_rate;
    const Conditions possible = {Condition::batch, Condition::rare_key, Condition::overfill,
                                 Condition::refusal};
    if (outcomes.already_failed(conditions_of(setting, Symptom::lost_key) | possible)) continue;
    const Outcome outcome = fill_and_verify(context, setting);
    tried += outcome.status == Status::pass ? 1 : 0;
    outcomes.add(outcome);
  }
  Outcome outcome = outcomes.result();
  if (outcome.status != Status::pass) return outcome;
  return passed(fmt::format("{} capacities up to {}", grouped(tried), grouped(sweep.most)));
}

Outcome many(Context& context) {
  constexpr uint64_t kMillion = 1'000'000;
  const Setting setting =
      nearest_setting(context, {context.random.between(1'100'000, 1'300'000), kUsualRate});
  Outcome outcome = fill_and_verify(context, setting);
  skip_unless(outcome.status != Status::pass || setting.capacity > kMillion,
              "the target takes no capacity of a million", Reason::refused);
  return outcome;
}

}  // namespace

std::vector<Check> keys_checks() {
  using enum Condition;
  const std::string too_tight =
      "The table is too tight for its capacity, or an insert or a build gives up too soon";
  return {
      {.id = "keys.stored",
       .claim = "A filter takes `capacity` distinct keys and answers yes to each",
       .cause = "A key is dropped or moved on its way in, or lookups search for it elsewhere",
       .finds = {Symptom::lost_key},
       .run = [](Context& context) { return search_scripts(context, /*cases=*/400, full); },
       .essential = true},
      {.id = "keys.edge",
       .claim = "Empty, all-zero and other special keys are kept, in any position",
       .cause = "A key or its hash equals a value that means \"none\" or \"as before\"",
       .finds = {Symptom::lost_key, {special_key}},
       .run = [](Context& context) { return search_scripts(context, /*cases=*/1500, edges); }},
      {.id = "keys.lengths",
       .claim = "Keys of any length up to 1 MiB are kept, at any alignment",
       .cause = "The hash reads past the key, assumes alignment, or copies to a fixed buffer",
       .finds = {Symptom::crash, {key_length}},
       .run = every_length},
      {.id = "keys.repeated",
       .claim = "A key may be inserted any number of times, and repeats use no capacity",
       .cause = "A counter wraps, or a build fails on duplicates: saturate, or drop them first",
       .finds = {Symptom::lost_key, {repeats}},
       .run = [](Context& context) { return search_scripts(context, /*cases=*/128, repeated); }},
      {.id = "keys.series",
       .claim = "Counters and names are taken and kept when each comes twice",
       .cause =
           "Some repeats are not recognised, as when a comparator cuts a difference to 32 bits",
       .finds = {Symptom::refusal, {repeats}},
       .run = every_series,
       .work = 1},
      {.id = "keys.text",
       .claim = "A filter of text takes and keeps characters from every plane",
       .cause = "Two calls encode the key differently, or its length in characters is taken for "
                "its bytes",
       .finds = {Symptom::lost_key, {unicode}},
       .run = every_plane},
      {.id = "keys.overfill",
       .claim = "No stored key is lost past the capacity, or to a refused insert",
       .cause = "A failed insert drops the key that it evicted: put that key back",
       .finds = {Symptom::lost_key, {overfill, refusal}},
       .run = [](Context& context) { return search_scripts(context, /*cases=*/200, overfilled); }},
      {.id = "keys.capacities",
       .claim = "Filters of many sizes, most not round, take and keep `capacity` keys",
       .cause = too_tight,
       .finds = {Symptom::refusal},
       .run = std::bind_front(sweep_capacities, Sweep{300, 0.015, 33'000}),
       .work = 4.5},
      {.id = "keys.bands",
       .claim = "A filter that can refuse or fail to build does so in no narrow band of sizes",
       .cause = too_tight,
       .finds = {Symptom::refusal},
       .run = search_for_failing_sizes,
       .work = 14},
      {.id = "keys.many",
       .claim = "A filter of over a million keys keeps them all",
       .cause = "A rare hash value, such as 0 or the least integer, is mishandled",
       .finds = {Symptom::lost_key, {rare_key}},
       .run = many,
       .work = 2.4},
      {.id = "keys.least-load",
       .claim = "From 10,000 keys up, a filter of slots takes 75% of its capacity, of any keys",
       .cause = "The hash crowds keys that resemble each other into few buckets: add a final mix",
       .finds = {Symptom::refusal, {structured_keys}},
       .run = judge_least_load,
       .work = 3},
      {.id = "keys.every-capacity",
       .claim = "Filters of every capacity up to 16,384, and many beyond, take and keep their keys",
       .cause = too_tight,
       .finds = {Symptom::refusal},
       .run = std::bind_front(sweep_capacities, Sweep{16'384, 0.005, 200'000}),
       .work = 300,
       .deep = true},
  };
}

}  // namespace wilt
