// A filter goes on working after each operation, and at sizes that are large or untidy.
#include "wilt/checking/life.h"

#include <algorithm>

#include "wilt/base/text.h"
#include "wilt/properties/checks.h"
#include "wilt/properties/model/generators.h"
#include "wilt/properties/model/search.h"

namespace wilt {
namespace {

using enum Operation;

constexpr char kTooLarge[] =
    "A size, a count or an offset overflows, or only the first chunk is handled";

// A growing filter lives at this many times its capacity.
constexpr uint64_t kGrowth = 12;

// Those that it has, of the operations that change a filter.
std::vector<Operation> operations_of(const Traits& traits) {
  std::vector<Operation> all = {merge, save, remove, clear, rebuild};
  std::erase_if(all, [&](Operation one) {
    return !traits.has(one) || (one == save && !traits.has(load)) ||
           (traits.built_once() && one != save && one != rebuild);
  });
  return all;
}

// An insert takes the place of a merge.
Life without(Operation dropped, Life life) {
  for (Stage& stage : life) {
    if (dropped == merge && stage.operation == merge) stage.operation = insert;
  }
  std::erase_if(life, [&](Stage stage) { return stage.operation == dropped; });
  return life;
}

class Lives {
 public:
  Lives(Context& context, size_t count)
      : context_(context), alpha_(context.alpha / count), outcomes_(context) {}

  // Goes on past a failure, without the operations that it needs.
  void test(Life life, Setting wanted) {
    const Traits& traits = context_.traits();
    const std::vector<Operation> operations = operations_of(traits);
    for (const Operation one : kAll) {
      const bool applies = one == count ? traits.has(count)
                                        : std::count(operations.begin(), operations.end(), one) > 0;
      if (!applies) life = without(one, life);
    }
    // A build-once filter takes all its keys first.
    if (traits.built_once()) {
      life = without(insert, life);
      life.insert(life.begin(), {insert, 1});
    }
    if (traits.promised(WILT_GROWS) && !traits.built_once()) {
      wanted.capacity /= kGrowth;
      for (Stage& stage : life) stage.load *= kGrowth;
    }
    const Setting setting = nearest_setting(context_, wanted);
    for (;;) {
      const auto known = std::find_if(
          failures_.begin(), failures_.end(),
          [&](const Conditions& needed) { return includes(conditions_in(life), needed); });
      if (known != failures_.end()) {
        if (known->empty()) return;
        life = without(
            *std::find_if(std::begin(kAll), std::end(kAll),
                          [&](Operation one) { return known->contains(*condition_of(one)); }),
            life);
        if (conditions_in(life).empty()) return;
        continue;
      }
      const Outcome outcome = judge(life, setting);
      outcomes_.add(outcome.status == Status::fail ? reduced(life, setting, outcome) : outcome);
      if (outcome.status != Status::fail) return;
    }
  }

  Outcome result() const { return outcomes_.result(); }

 private:
  static constexpr Operation kAll[] = {count, rebuild, clear, remove, save, merge};

  static Conditions conditions_in(const Life& life) {
    Conditions conditions;
    for (const Stage stage : life) {
      if (const auto condition = condition_of(stage.operation)) conditions.insert(*condition);
    }
    return conditions;
  }

  Outcome judge(const Life& life, Setting setting) {
    return context_.attempt([&] {
      context_.note_case(describe(life, setting));
      const RateResult result = test_rate(context_, {setting, std::bind_front(live, life)}, alpha_);
      Outcome outcome = outcome_of(result, "at a capacity of " + grouped(setting.capacity));
      for (Failure& failure : outcome.failures) failure.example += '\n' + describe(life, setting);
      return outcome;
    });
  }

  // The conditions count as assumed, so that a case with every key spelt out leads the finding, if
  // another check has one.
  Outcome reduced(Life life, Setting setting, Outcome outcome) {
    const Conditions of_setting =
        conditions_of(setting, Symptom::rate) | conditions_of(setting, Symptom::crash);
    const auto take_if_it_fails = [&](const Life& simpler, Setting plainer) {
      const Outcome again = judge(simpler, plainer);
      if (again.status != Status::fail ||
          !are_alike(again.failures[0].symptom, outcome.failures[0].symptom))
        return;
      std::tie(life, setting, outcome) = std::tuple(simpler, plainer, again);
    };
    const uint64_t usual = nearest_setting(context_, kTypicalSetting).capacity;
    if (setting.capacity > usual) take_if_it_fails(life, {usual, setting.rate});
    for (const Operation one : kAll) {
      if (conditions_in(life).contains(*condition_of(one)))
        take_if_it_fails(without(one, life), setting);
    }
    failures_.push_back(conditions_in(life));
    Failure& failure = outcome.failures[0];
    failure.conditions = failures_.back();
    if (conditions_of(setting, Symptom::crash).contains(Condition::large_capacity)) {
      failure.conditions.insert(Condition::large_capacity);
      if (!failures_.back().empty()) failure.cause = kTooLarge;
    }
    using enum Condition;
    failure.circumstances =
        of_setting | Conditions{batch,   lookup_first, part_full, overfill,
                                refusal, key_length,   rare_key,  tight_capacity};
    // Millions of keys show a short hash, as the lowest rates do.
    if (of_setting.contains(large_capacity)) failure.circumstances.insert(very_low_rate);
    return outcome;
  }

  Context& context_;
  double alpha_;
  Outcomes outcomes_;
  std::vector<Conditions> failures_;  // the operations that each needs
};

// The operation, in a filter that holds `load`, and the filling that follows it.
void append(Life& life, Operation operation, double load, double later_load) {
  life.push_back({operation, operation == remove ? load / 3 : (load + later_load) / 2});
  life.push_back({insert, later_load});
}

// Each operation once, many times over, and before each other one.
std::vector<Life> lives_with(const std::vector<Operation>& operations) {
  // Tombstones pile up over many removals, and a generation counter wraps after many clears.
  constexpr int kTimes = 12, kClears = 256;
  std::vector<Life> lives;
  for (const Operation operation : operations) {
    append(lives.emplace_back(Life{{insert, 0.4}}), operation, 0.4, 1);
    Life& long_one =
        lives.emplace_back(Life{{insert, operation == remove || operation == clear ? 1.0 : 0}});
    if (operation == clear) long_one.insert(long_one.end(), kClears - 1, {clear});
    for (int i = 1; i <= (operation == clear ? 1 : kTimes); ++i) {
      const bool refills = operation == remove || operation == clear;
      append(long_one, operation, refills ? 1 : (i - 1.0) / kTimes, refills ? 1 : 1.0 * i / kTimes);
    }
  }
  for (const Operation first : operations) {
    for (const Operation second : operations) {
      if (first == second) continue;
      append(lives.emplace_back(Life{{insert, 0.3}}), first, 0.3, 0.6);
      append(lives.back(), second, 0.6, 1);
    }
  }
  for (Life& life : lives) life.push_back({count});
  return lives;
}

Outcome goes_on(Context& context) {
  const std::vector<Life> all = lives_with(operations_of(context.traits()));
  skip_unless(!all.empty(), "needs a way to remove, clear, merge, load or rebuild");
  // The first stages of a growing filter decide its rate, so it is judged over many small ones.
  const uint64_t least = context.traits().promised(WILT_GROWS) ? 2400 : kConcentratedCapacity;
  Lives lives(context, all.size());
  for (const Life& life : all) {
    lives.test(life, {context.random.between(least, least + least / 4),
                      untidy_rate(context.random) / 2 + kUsualRate / 2});
  }
  return lives.result();
}

// Past 2^21 keys, and at a rate that shows a hash of which an operation leaves 32 bits.
Outcome with_millions(Context& context) {
  skip_unless(!operations_of(context.traits()).empty() || context.traits().has(count),
              "needs a way to count, remove, clear, merge, load or rebuild");
  const Setting setting{context.random.between(2'400'000, 2'600'000),
                        1e-4 + untidy_rate(context.random) / 100};
  skip_unless(accepts(context, {setting.capacity, nearest_setting(context, setting).rate}),
              "the target takes no capacity of millions", Reason::refused);
  Life life = {{insert, 0.45}, {merge, 0.9}, {save}, {remove, 0.8},
               {insert, 1},    {rebuild},    {count}};
  if (context.traits().has(clear)) life.insert(life.begin(), {{insert, 1}, {clear}});
  Lives lives(context, 1);
  lives.test(life, setting);
  return lives.result();
}

// A Bloom filter of this setting takes over 16 MiB.
Outcome in_large_filters(Context& context) {
  constexpr uint64_t kKeys = 5000;
  ScriptSearch search(context);
  uint64_t largest = 0;
  for (const Step::Op op : {Step::remove, Step::clear, Step::merge, Step::reload, Step::rebuild}) {
    if (!applies(op, context.traits())) continue;
    Random& random = context.random;
    const Setting setting = nearest_setting(
        context, {random.between(11'000'000, 12'000'000), untidy_rate(random) / 10 + 0.001});
    largest = std::max(largest, setting.capacity);
    const uint64_t keys = std::min(kKeys, setting.capacity / 4);
    search.test({setting,
                 random.next(),
                 {any_insert(random, keys),
                  {op, {}, keys / 2},
                  any_insert(random, keys),
                  {Step::count_keys}}});
  }
  skip_unless(largest > 0, "needs a way to remove, clear, merge, save or rebuild");
  Outcome outcome = search.result("at capacities up to " + grouped(largest));
  for (Failure& failure : outcome.failures) {
    if (failure.conditions.contains(Condition::large_capacity)) failure.cause = kTooLarge;
  }
  return outcome;
}

}  // namespace

std::vector<Check> life_checks() {
  return {
      {.id = "life.histories",
       .claim = "Keys, rate and count hold as a filter is filled on after operations, alone, in "
                "pairs and many times over",
       .cause = "An operation leaves state that goes wrong only as more keys come",
       .run = goes_on,
       .work = 4},
      {.id = "life.millions",
       .claim = "Keys, rate and count hold through every operation on millions of keys",
       .cause = kTooLarge,
       .run = with_millions,
       .work = 6},
      {.id = "life.large",
       .claim = "Every operation keeps the keys of a filter for over ten million",
       .cause = kTooLarge,
       .run = in_large_filters,
       .work = 2},
  };
}

}  // namespace wilt
