// The user's own keys (--keys) and setting (--capacity, --rate).
#include <algorithm>
#include <cmath>

#include "wilt/base/text.h"
#include "wilt/checking/keys/key_set.h"
#include "wilt/checking/outcomes.h"
#include "wilt/checking/rates.h"
#include "wilt/checking/transcript.h"
#include "wilt/properties/checks.h"

namespace wilt {
namespace {

KeyList user_keys(const Context& context) {
  skip_unless(context.keys != nullptr, "needs --keys");
  return context.keys();
}

// A setting with room for so many keys, at the user's rate if there is one.
Setting setting_for(Context& context, uint64_t keys) {
  if (context.traits().promised(WILT_SLOTS)) keys = std::ceil(keys / kLeastLoad);
  const Setting setting =
      nearest_setting(context, {keys, context.setting ? context.setting->rate : kUsualRate});
  if (setting.capacity >= keys) return setting;
  for (uint64_t capacity = std::bit_ceil(keys); capacity <= kTypicalSetting.capacity;
       capacity *= 2) {
    if (accepts(context, {capacity, setting.rate})) return {capacity, setting.rate};
  }
  throw Skip(fmt::format("the target refuses a capacity of {}: give fewer keys", grouped(keys)),
             Reason::refused);
}

Outcome setting_holds(Context& context) {
  skip_unless(context.setting.has_value(), "needs --capacity and --rate");
  const Setting setting = *context.setting;
  context.note_case(spell(setting) + ", and fill it with any keys");
  {
    SampleFilter filter(context, setting);
    const KeyStream keys = filter.ordinary_keys();
    filter.fill().require_held(keys, filter.stored());
    skip_unless(filter.stored() > 0, "the target stored no key at your setting", Reason::refused);
  }
  return judge_rate(context, {.setting = setting, .by_asked_rate = true, .precise = true},
                    context.alpha);
}

Outcome keys_are_kept(Context& context) {
  const KeyList keys = user_keys(context);
  // A filter of slots owes a least load only from this capacity up, and a tiny one would take the
  // blame.
  const bool slots = context.traits().promised(WILT_SLOTS);
  const Setting setting =
      setting_for(context, std::max<uint64_t>(keys.size(), slots ? kLeastLoadFrom : kTinyCapacity));
  context.note_case(spell(setting) + ", and insert your keys in order");
  SampleFilter filter(context, setting);
  const size_t stored = filter.add(keys);
  filter.seal();
  filter.require_held(keys.view().slice(0, stored));
  const std::string counts = fmt::format("{} of {}", grouped(stored), counted(keys.size(), "key"));
  skip_unless(stored == keys.size(), "the target took only " + counts, Reason::refused);
  return passed(counts + " stored and found");
}

// Holds the keys, and then ordinary ones that are not among `avoided`, which narrow keys can be.
SampleFilter holding(Context& context, Setting setting, Keys keys, const KeySet& avoided) {
  SampleFilter filter(context, setting);
  filter.add(keys);
  KeyList others;
  while (keys.size() + others.size() < setting.capacity) {
    const Key key = filter.ordinary_keys().next(1)[0];
    if (!avoided.contains(key)) others.push_back(key);
  }
  if (filter.stored() == keys.size()) filter.add(others);
  filter.seal();
  return filter;
}

// The control is the same setting with ordinary keys.
Outcome blaming_the_keys(Context& context, Setting setting, Outcome outcome) {
  if (outcome.status != Status::fail) return outcome;
  Outcome control = judge_rate(context, {setting}, context.alpha);
  return control.status == Status::fail ? control : outcome;
}

class UserKeyRates {
 public:
  explicit UserKeyRates(Context& context)
      : context_(context),
        keys_(user_keys(context)),
        alpha_(context.alpha / 2),
        avoided_(is_narrow(context.traits()) ? keys_.view() : Keys()) {}

  // A random half is stored and the other half asked, once: with a fixed seed, asking again would
  // count the same accidents twice. Ordinary keys bring the filter to a size where one instance
  // stands for the mean.
  Outcome on_the_other_half() {
    constexpr double kLargestPadded = 1e7;
    const auto [stored, absent] = random_halves();
    const double rate = setting_for(context_, 1).rate;
    const uint64_t padded = std::clamp<double>(1 / rate + 1, kConcentratedCapacity, kLargestPadded);
    const Setting wanted = nearest_setting(context_, {std::max(stored.size(), padded), rate});
    if (wanted.capacity < stored.size()) setting_for(context_, stored.size());
    if (!is_concentrated(wanted)) return over_many_filters();

    SampleFilter filter = holding(context_, wanted, stored, avoided_);
    const RateTest test{
        .promise = promise_to_judge(context_, {.setting = wanted, .least_instances = 1}),
        .alpha = alpha_,
        .least_queries = absent.size()};
    const RateResult result =
        judge_instance(test, [&, all = absent.view(), asked = size_t{0}](uint64_t queries) mutable {
          const Keys batch = all.slice(asked, queries);
          asked += batch.size();
          return filter.ask(batch);
        });
    if (result.decision == Decision::undecided) return over_many_filters();
    Outcome outcome = outcome_of(result, "on your keys");
    for (Failure& failure : outcome.failures) {
      failure.example +=
          fmt::format("\n{}, and insert a random half of your keys; the absent {} got yes",
                      spell(wanted), show_key(filter.answering(true, absent)[0]));
    }
    return blaming_the_keys(context_, wanted, outcome);
  }

  // Keys that were chosen against a filter of one size do their harm only together, and only there.
  // One small filter can be unlucky, though: chance may overfill a few blocks. So the promise grows
  // by the share of the filter that this many keys take up.
  Outcome with_all_stored() {
    constexpr double kKeysInUnluckyBlocks = 200;
    Setting setting = setting_for(context_, keys_.size());
    if (context_.setting && context_.setting->capacity >= setting.capacity)
      setting = *context_.setting;
    RateTest test{promise_to_judge(context_, {.setting = setting, .least_instances = 1}), alpha_};
    if (!is_concentrated(setting)) test.promise += kKeysInUnluckyBlocks / setting.capacity;
    if (!can_be_broken(test.promise)) return skipped(Reason::not_applicable, "");
    SampleFilter filter = holding(context_, setting, keys_, avoided_);
    test.promise += is_narrow(context_.traits())
                        ? keys_.size() / std::pow(256.0, context_.traits().key_size)
                        : 0;
    const RateResult result =
        judge_instance(test, [&](uint64_t queries) { return filter.ask_ordinary(queries); });
    if (result.decision != Decision::broken) return skipped(Reason::not_applicable, "");
    Outcome outcome = outcome_of(result, "with all your keys stored");
    outcome.failures[0].example +=
        fmt::format("\n{}, insert your keys, and look up random ones", spell(setting));
    return blaming_the_keys(context_, setting, outcome);
  }

 private:
  static bool is_narrow(const Traits& traits) {
    return traits.key_size != 0 && traits.key_size < 8;
  }

  // The absent half is never empty.
  std::pair<KeyList, KeyList> random_halves() {
    KeyList stored, absent;
    const size_t surely_absent = context_.random.below(keys_.size());
    for (size_t i = 0; i < keys_.size(); ++i) {
      (i != surely_absent && context_.random.one_in(2) ? stored : absent).push_back(keys_[i]);
    }
    return {std::move(stored), std::move(absent)};
  }

  // Too few keys for one filter to show a pass are asked of many, with other halves and other
  // ordinary keys. That cannot show a failure, since one accident may recur in each.
  Outcome over_many_filters() {
    constexpr uint64_t kLeastCapacity = 100;
    const Setting setting = setting_for(context_, std::max<uint64_t>(keys_.size(), kLeastCapacity));
    const FilterMaker make = [this](Context& context, Setting wanted) -> Ask {
      return [=, this, &context](uint64_t) {
        const auto [stored, absent] = random_halves();
        return holding(context, wanted, stored, avoided_).ask(absent);
      };
    };
    RateResult result =
        test_rate(context_, {.setting = setting, .make = make, .least_instances = 1}, alpha_);
    if (result.decision == Decision::kept || !can_be_broken(result.promise))
      return outcome_of(result, "");
    return skipped(
        Reason::power,
        fmt::format("your keys are too few to tell {} from chance: give more", result.summary()));
  }

  Context& context_;
  const KeyList keys_;
  const double alpha_;
  const KeySet avoided_;
};

Outcome rate_on_keys(Context& context) {
  UserKeyRates rates(context);
  Outcomes outcomes(context);
  outcomes.add(rates.with_all_stored());
  if (outcomes.result().status != Status::fail) outcomes.add(rates.on_the_other_half());
  return outcomes.result();
}

}  // namespace

std::vector<Check> yours_checks() {
  return {
      {.id = "yours.setting",
       .claim = "A filter for your `--capacity` and `--rate` keeps its keys and that rate",
       .cause = "The filter is too small for the rate that you asked for",
       .finds = {Symptom::rate},
       .run = setting_holds,
       .work = 2,
       .essential = true},
      {.id = "yours.keys",
       .claim = "Every key in your `--keys` file is kept",
       .cause = "Something in these keys, such as a length or a byte, is mishandled",
       .finds = {Symptom::lost_key, {Condition::structured_keys, Condition::your_keys}},
       .run = keys_are_kept,
       .essential = true},
      {.id = "yours.rate",
       .claim = "The rate holds with all your keys stored, and on one half of them with the other",
       .cause = "The hash is weak on keys of this shape, or they were chosen against it",
       .finds = {Symptom::rate, {Condition::structured_keys, Condition::your_keys}},
       .run = rate_on_keys,
       .work = 2,
       .essential = true},
  };
}

}  // namespace wilt
