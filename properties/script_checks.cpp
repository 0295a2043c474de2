// One check for each promise that a script can show broken, and one that mixes them all.
#include <algorithm>
#include <cmath>

#include "wilt/checking/sample_filter.h"
#include "wilt/properties/checks.h"
#include "wilt/properties/model/generators.h"
#include "wilt/properties/model/shrinking.h"

namespace wilt {
namespace {

Script stored(Context& context, double size) {
  Script script = any_start(context, size);
  script.steps = {filling(context.random, script.setting.capacity)};
  return script;
}

// An edge key comes first, last or alone, and also before and after each other one.
Script edge(Context& context, double size) {
  static const std::vector<std::string> edges = edge_keys();
  Random& random = context.random;
  Script script = any_start(context, 0.5 + size / 2, 200);
  Step step = filling(random, 0);
  for (uint64_t i = any_count(random, std::min<uint64_t>(script.setting.capacity, 30)); i > 0;
       --i) {
    step.keys.push_back(random.below(8) == 0 ? "" : edges[random.below(edges.size())]);
  }
  script.steps = {step};
  if (random.below(2) == 0) {
    script.steps.insert(script.steps.begin() + random.below(2), filling(random, random.below(4)));
  }
  return script;
}

// Every length up to 300, then some beside each power of two up to a mebibyte.
Script lengths(Context& context, double size) {
  Random& random = context.random;
  Script script{nearest_setting(context, {200, 1e-6}), random.next(), {filling(random, 0)}};
  std::vector<std::string>& keys = script.steps[0].keys;
  const auto number = static_cast<size_t>(std::lround(size * 312));
  for (size_t i = 0; i < (number <= 300 ? 12 : 3); ++i) {
    keys.push_back(random.bytes(number <= 300 ? number : (size_t{256} << (number - 300)) - 1 + i));
  }
  return script;
}

// Counters of 4, 8 and 16 bits wrap at the powers of two, and repeats must not use up capacity.
Script repeated(Context& context, double size) {
  Random& random = context.random;
  Script script = any_start(context, size, 500);
  Step repeat = filling(random, 1);
  repeat.times =
      (uint64_t{2} << static_cast<int>(std::lround(size * size * 15))) + random.below(3) / 2;
  Step rest = filling(random, script.setting.capacity - 1);
  rest.times = random.between(1, 3);
  script.steps = {repeat, rest};
  if (random.below(2) == 0) std::swap(script.steps[0], script.steps[1]);
  if (random.below(2) == 0) script.steps.pop_back();
  return script;
}

Script overfilled(Context& context, double size) {
  Script script = any_start(context, size, 1000);
  const uint64_t capacity = script.setting.capacity;
  const uint64_t count = capacity + any_count(context.random, 3 * capacity + 20'000 * size);
  script.steps = {filling(context.random, count), filling(context.random, 8)};
  return script;
}

// Every batch size up to 130, then large ones; single and batch calls on each side.
Script batches(Context& context, double size) {
  Random& random = context.random;
  const uint64_t count = size < 0.8 ? std::lround(size / 0.8 * 130) : any_count(random, 20'000);
  Script script{nearest_setting(context, {2 * count + 8, random.below(2) == 0 ? 0.01 : 0.3}),
                random.next()};
  for (const Step::Op op : {Step::insert_batch, Step::insert, Step::lookup}) {
    script.steps.push_back({op, {}, count, random.next()});
    if (random.below(4) == 0) script.steps.back().keys = {any_key(random), any_key(random)};
  }
  return script;
}

Script removals(Context& context, double size) {
  Random& random = context.random;
  Script script = any_start(context, size, 1000);
  const uint64_t capacity = script.setting.capacity;
  if (random.below(3) == 0) {  // a counter that has reached its limit must stay there
    const uint64_t times = 1 + (uint64_t{1} << random.between(1, size > 0.9 ? 16 : 9));
    script.steps = {{Step::insert, {"a"}, 0, 0, times}, {Step::remove, {"a"}, 0, 0, times - 1}};
  }
  script.steps.insert(script.steps.begin(), filling(random, capacity * random.between(1, 4)));
  if (random.below(3) == 0) {  // further copies of the same keys, by a merge or across a reload
    Step again = script.steps.front();
    again.choice = script.steps.front().choice -= again.choice % kMergeChoices;
    if (random.below(2) == 0) again.op = Step::merge;
    script.steps.insert(script.steps.end(), {again, {Step::reload}});
  }
  for (uint64_t i = random.between(1, 3); i > 0; --i) {
    script.steps.push_back({Step::remove, {}, random.between(1, capacity), random.next()});
    if (i > 1) script.steps.push_back(filling(random, random.below(capacity)));
  }
  return script;
}

// Fills a filter, applies `op`, and goes on using it. Few keys leave long runs of zeros,
// overfilling sets every bit, and the last case is large enough to span whatever chunks the filter
// works in.
ScriptMaker around(Step::Op op) {
  return [op](Context& context, double size) {
    Random& random = context.random;
    Script script = size < 0.997
                        ? any_start(context, size)
                        : Script{nearest_setting(context, {random.between(60'000, 120'000), 1e-4})};
    const uint64_t capacity = script.setting.capacity;
    const auto some = [&] {
      const uint64_t few = any_count(random, capacity), many = random.below(capacity);
      const uint64_t amounts[] = {0, few, few, many, capacity, capacity, 4 * capacity};
      return size < 0.997 ? amounts[random.below(std::size(amounts))] : capacity / 2;
    };
    if (size < 0.997 && random.below(3) == 0) {
      script.setting =
          nearest_setting(context, {capacity * any_count(random, 100), script.setting.rate});
    }
    script.steps = {filling(random, some()), {op, {}, some(), size < 0.997 ? random.next() : 0}};
    if (random.below(2) == 0)
      script.steps.push_back(filling(random, op == Step::clear ? capacity : some()));
    if (random.below(4) == 0) script.steps.push_back({op, {}, some(), random.next()});
    return script;
  };
}

Script anything(Context& context, double size) {
  using enum Step::Op;
  static const std::vector<Step::Op> ops = {
      insert, insert, insert_batch, insert_batch, ask_then_insert, lookup, lookup,
      locate, remove, remove,       clear,        merge,           reload};
  Script script = any_start(context, size, 1000);
  for (uint64_t i = context.random.between(1, 3 + 12 * size); i > 0; --i) {
    script.steps.push_back(any_step(context.random, script.setting.capacity, ops));
  }
  return script;
}

// The check is skipped, for want of `function`, unless `applies`.
auto search(int cases, ScriptMaker make, bool (*applies)(const Traits&) = nullptr,
            const char* function = "", uint64_t Tally::*shown = &Tally::stored) {
  return [=, make = std::move(make)](Context& context) {
    skip_unless(applies == nullptr || applies(context.target.traits()),
                fmt::format("needs {}", function));
    return search_scripts(context, cases, make, shown);
  };
}

}  // namespace

std::vector<Check> script_checks() {
  return {
      {.id = "keys.stored",
       .claim = "A filter takes `capacity` distinct keys and answers yes to each",
       .cause = "Inserts and lookups derive different positions, or read outside the key",
       .run = search(400, stored),
       .role = Role::lost_keys,
       .untimed = true},
      {.id = "keys.edge",
       .claim = "Empty, all-zero and other special keys are kept, in any position",
       .cause = "A key or its hash equals a value that means \"none\" or \"as before\"",
       .run = search(1500, edge),
       .role = Role::lost_keys},
      {.id = "keys.lengths",
       .claim = "Keys of any length up to 1 MiB are kept, at any alignment",
       .cause = "The hash reads past the key, assumes alignment, or copies to a fixed buffer",
       .run = search(
           313, lengths, [](const Traits& t) { return t.key_size == 0; }, "keys of any size"),
       .role = Role::lost_keys},
      {.id = "keys.repeated",
       .claim = "A key may be inserted any number of times, and repeats use no capacity",
       .cause = "A counter wraps, or a build fails on duplicates: saturate, or drop them first",
       .run = search(128, repeated),
       .role = Role::lost_keys},
      {.id = "keys.overfill",
       .claim = "No stored key is lost past the capacity, or to a refused insert",
       .cause = "A failed insert drops the key that it evicted: put that key back",
       .run = search(200, overfilled),
       .role = Role::lost_keys},
      {.id = "batch.agrees",
       .claim = "Batch and single calls agree, at every batch size",
       .cause = "A vector path or a batch's tail differs from the scalar code",
       .run = search(
           164, batches, [](const Traits& t) { return t.batch_inserts || t.batch_lookups; },
           "a batch function")},
      {.id = "remove.others",
       .claim = "Removing a key loses no other, nor a further copy of itself",
       .cause = "Keys share a counter that wrapped or a fingerprint that was stored once",
       .run = search(
           200, removals, [](const Traits& t) { return t.removes; }, "wilt_remove",
           &Tally::removed)},
      {.id = "clear.reuse",
       .claim = "A cleared filter takes and keeps `capacity` new keys",
       .cause = "Clearing leaves a count, a cache or a stage behind",
       .run = search(
           120, around(Step::clear), [](const Traits& t) { return t.clears && !t.seals; },
           "wilt_clear, on a filter that is not build-once")},
      {.id = "merge.keys",
       .claim = "A merge keeps the keys of both filters, or is refused and changes nothing",
       .cause = "Unlike filters are merged: compare size, probes and seed first",
       .run = search(
           300, around(Step::merge), [](const Traits& t) { return t.merges; }, "wilt_merge",
           &Tally::merges)},
      {.id = "save.round-trip",
       .claim = "Saving stays within its room, and any `wilt_load` gives every key back",
       .cause = "The size is rounded on the way, or some state is not saved",
       .run = search(
           200, around(Step::reload), [](const Traits& t) { return t.saves; }, "wilt_save")},
      {.id = "model.sequences",
       .claim = "Any sequence of operations agrees with an exact multiset",
       .cause = "One operation leaves state that a later one trusts",
       .run = search(2500, anything),
       .role = Role::lost_keys},
  };
}

}  // namespace wilt
