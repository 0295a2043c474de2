// The user's own keys (--keys) and setting (--capacity, --rate).
#include <algorithm>

#include "wilt/base/text.h"
#include "wilt/checking/keys/key_set.h"
#include "wilt/checking/rates.h"
#include "wilt/properties/checks.h"

namespace wilt {
namespace {

Setting own_setting(const Context& context) {
  skip_unless(context.setting.has_value(), "needs --capacity and --rate");
  return *context.setting;
}

KeyList own_keys(const Context& context) {
  skip_unless(context.keys != nullptr, "needs --keys");
  return context.keys();
}

Setting setting_for(Context& context, uint64_t capacity) {
  return nearest_setting(context, {capacity, context.setting ? context.setting->rate : 0.01});
}

Outcome setting_holds(Context& context) {
  const Setting setting = own_setting(context);
  fill_and_verify(context, setting);
  Verdicts verdicts;
  verdicts.add(fmt::format("at a capacity of {}", grouped(setting.capacity)),
               judge_setting(context, setting, context.alpha));
  return verdicts.outcome();
}

Outcome keys_are_kept(Context& context) {
  const KeyList keys = own_keys(context);
  const Setting setting = setting_for(context, keys.size());
  Subject subject(context.target, setting, context.random.seed());
  const size_t stored = subject.add(keys.view().slice(0, setting.capacity));
  subject.seal();
  subject.require_held(keys.view().slice(0, stored));
  return {Status::pass,
          fmt::format("{} of {} keys stored and found", grouped(stored), grouped(keys.size()))};
}

// A random half is stored and the other half asked, once: with a fixed seed, asking again would
// count the same accidents twice. Ordinary keys bring the filter to a size where one instance
// stands for the mean.
Outcome rate_on_keys(Context& context) {
  KeyList stored, absent;
  {
    const KeyList keys = own_keys(context);
    for (size_t i = 0; i < keys.size(); ++i)
      (context.random.below(2) == 0 ? stored : absent).push_back(keys[i]);
  }
  const double rate = setting_for(context, 50'000).rate;
  const Setting setting = setting_for(
      context, std::max<uint64_t>(
                   {stored.size(), 50'000, static_cast<uint64_t>(std::min(1 / rate + 1, 1e7))}));
  skip_unless(is_concentrated(setting),
              "no filter within reach is large enough to judge by one instance");
  Trial trial = start_trial(context, setting, 0);
  const size_t count = trial.subject.add(stored.view().slice(0, setting.capacity));
  if (count < setting.capacity) {
    // Narrow keys can coincide with the user's.
    const KeySet yours(own_keys(context));
    KeyList others;
    while (count + others.size() < setting.capacity) {
      if (const Key key = trial.absent.next(1)[0]; !yours.contains(key)) others.push_back(key);
    }
    trial.subject.add(others);
  }
  trial.subject.seal();

  size_t asked = 0;
  std::string example;
  const RateTest test{
      .promise = trial.subject.promise(), .alpha = context.alpha, .least_queries = absent.size()};
  const RateResult result = judge_instance(test, [&](uint64_t queries) {
    const Keys batch = absent.view().slice(asked, queries);
    asked += batch.size();
    const std::vector<uint8_t> answers = trial.subject.filter().answers(batch);
    const auto hit = std::find_if(answers.begin(), answers.end(), std::identity());
    if (hit != answers.end())
      example = fmt::format("the absent {} got yes", show_key(batch[hit - answers.begin()]));
    return Sample{batch.size() - std::count(answers.begin(), answers.end(), 0), batch.size()};
  });
  skip_unless(
      result.verdict != Verdict::undecided,
      fmt::format(
          "too few keys for a verdict: {} of {} absent ones got yes; about {} keys are needed",
          grouped(result.hits), grouped(result.queries),
          grouped(100 / std::max(test.promise, 1e-15))));
  Verdicts verdicts;
  verdicts.add("on your keys", result, example);
  return verdicts.outcome();
}

}  // namespace

std::vector<Check> user_checks() {
  return {
      {.id = "yours.setting",
       .claim = "A filter for your `--capacity` and `--rate` keeps its keys and its rate",
       .cause = "See which other `keys.*` and `rate.*` checks fail",
       .run = setting_holds,
       .untimed = true},
      {.id = "yours.keys",
       .claim = "Every key in your `--keys` file is kept",
       .cause = "See which other `keys.*` checks fail",
       .run = keys_are_kept,
       .untimed = true},
      {.id = "yours.rate",
       .claim = "With half of your keys stored, the rate holds on the other half",
       .cause = "The hash is weak on keys of this shape",
       .run = rate_on_keys,
       .untimed = true},
  };
}

}  // namespace wilt
