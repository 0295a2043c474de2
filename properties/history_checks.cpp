// The promised rate on filters that have been through more than one filling.
#include "wilt/checking/rates.h"
#include "wilt/properties/checks.h"

namespace wilt {
namespace {

Trial partly_full(Context& context, Setting setting) {
  return start_trial(context, setting, setting.capacity * context.random.below(4) / 4);
}

Trial repeated(Context& context, Setting setting) {
  Trial trial = start_trial(context, setting, 0);
  const KeyList keys = trial.absent.take(setting.capacity);
  // The last key comes once, since a filter that holds its capacity may refuse even a repeat.
  for (int i = 0; i < 2; ++i) trial.subject.add(keys.view().slice(1));
  trial.subject.add(Keys(keys).slice(0, 1));
  trial.subject.seal();
  return trial;
}

// The absent keys begin with those from before the clear.
Trial cleared(Context& context, Setting setting) {
  Trial trial = start_trial(context, setting, 0);
  const KeyList keys = trial.absent.take(setting.capacity);
  const KeyStream old = trial.absent;
  trial.subject.offer(trial.absent, 3 * setting.capacity);
  trial.subject.filter().clear();
  trial.subject.add(keys);
  trial.absent = old;
  return trial;
}

// The absent keys are those that were removed.
Trial churned(Context& context, Setting setting) {
  Trial trial = start_trial(context, setting, 0);
  const KeyList later = trial.absent.take(setting.capacity / 2);
  const KeyStream start = trial.absent;
  const KeyList first = trial.absent.take(setting.capacity);
  const size_t stored = trial.subject.add(first);
  trial.subject.seal();
  uint64_t removed = 0;
  while (removed < stored / 2 && trial.subject.filter().remove(first[removed])) ++removed;
  if (!context.target.traits().seals) trial.subject.filter().insert(later.view().slice(0, removed));
  trial.absent = start;
  trial.absent_left = removed;
  return trial;
}

Trial merged(Context& context, Setting setting) {
  const Seed seed = context.random.seed();
  Trial trial{Subject(context.target, setting, seed),
              KeyStream(context.target.traits(), context.random)};
  Subject other(context.target, setting, seed);
  for (Subject* half : {&trial.subject, &other}) {
    half->add(trial.absent, setting.capacity / 2);
    half->seal();
  }
  skip_unless(trial.subject.filter().merge(other.filter()),
              "the target refused to merge like filters");
  return trial;
}

Trial reloaded(Context& context, Setting setting) {
  const Seed seed = context.random.seed();
  Trial trial{Subject(context.target, setting, seed),
              KeyStream(context.target.traits(), context.random)};
  trial.subject.add(trial.absent, setting.capacity);
  trial.subject.seal();
  std::unique_ptr<Instance> copy = context.target.load(trial.subject.filter().saved(), seed);
  require(copy != nullptr, "refused to load the bytes that it saved");
  trial.subject.replace(std::move(copy));
  return trial;
}

// A grown filter's rate comes mostly from its first, small stages, so it is never concentrated.
Outcome growth(Context& context) {
  skip_unless(context.target.traits().promised(WILT_GROWS), "the filter does not promise to grow");
  const Setting setting = nearest_setting(context, {200, 0.01});
  Verdicts verdicts;
  for (const uint64_t factor : {10, 100}) {
    const RateResult result =
        judge_setting(context, setting, context.alpha / 2, [&](Context&, Setting) {
          Trial trial = start_trial(context, setting, setting.capacity);
          const uint64_t more = (factor - 1) * setting.capacity;
          skip_unless(trial.subject.offer(trial.absent, more) == more,
                      "the filter refused to grow so far");
          trial.subject.seal();
          return trial;
        });
    if (verdicts.add(fmt::format("at {} times a capacity of {}", factor, setting.capacity), result))
      break;
  }
  return verdicts.outcome();
}

auto after(TrialMaker make, uint64_t small, bool (*applies)(const Traits&), const char* otherwise) {
  return [=, make = std::move(make)](Context& context) {
    skip_unless(applies(context.target.traits()), otherwise);
    return judge_settings(context, {{small, 0.01}, {1000, 0.01}, {60'000, 0.01}}, make);
  };
}

}  // namespace

std::vector<Check> history_checks() {
  return {
      {.id = "rate.part-full",
       .claim = "The rate holds in a filter that is empty or partly full",
       .cause = "Memory is not zeroed, or an empty slot matches some fingerprint",
       .run = after(
           partly_full, 50, [](const Traits& t) { return !t.seals; }, "the filter is build-once")},
      {.id = "rate.after-repeats",
       .claim = "The rate holds when keys are inserted twice",
       .cause = "A repeat takes a new slot or new bits",
       .run = after(
           repeated, 50, [](const Traits& t) { return !t.promised(WILT_SLOTS); },
           "the filter promises only slots")},
      {.id = "rate.after-clear",
       .claim = "A cleared filter has forgotten its keys",
       .cause = "Clearing misses part of the table, often by counting words as bytes",
       .run = after(
           cleared, 50, [](const Traits& t) { return t.clears && !t.seals; },
           "needs wilt_clear, on a filter that is not build-once")},
      {.id = "rate.after-remove",
       .claim = "A removed key is absent again",
       .cause = "Removal reports success and leaves the key, or some of its counters, in place",
       .run = after(
           churned, 300, [](const Traits& t) { return t.removes; }, "needs wilt_remove")},
      {.id = "rate.after-merge",
       .claim = "The rate holds in the union of two half-full filters",
       .cause = "The merge sets more than the union of the bits",
       .run = after(
           merged, 50, [](const Traits& t) { return t.merges; }, "needs wilt_merge")},
      {.id = "rate.after-load",
       .claim = "The rate holds after save and load",
       .cause = "The number of probes or a fingerprint's width is lost on the way",
       .run = after(
           reloaded, 50, [](const Traits& t) { return t.saves && t.loads; },
           "needs wilt_save and wilt_load")},
      {.id = "rate.growth",
       .claim = "A filter that promises to grow keeps its rate at 10 and 100 times its capacity",
       .cause = "Every stage gets the whole rate: give later stages a shrinking share",
       .run = growth},
  };
}

}  // namespace wilt
