#include "wilt/properties/model/exchange.h"

#include "wilt/base/text.h"
#include "wilt/checking/rates.h"
#include "wilt/checking/transcript.h"
#include "wilt/properties/model/generators.h"
#include "wilt/properties/model/search.h"

namespace wilt {
namespace {

// Its filters are made by one version and loaded by another. So in its scripts a load comes last.
class Crossing final : public Target {
 public:
  Crossing(Target& writer, Target& reader)
      : writer_(writer), reader_(reader), traits_(writer.traits()) {
    const Traits& theirs = reader.traits();
    traits_.promises |= theirs.promises & WILT_TEXT;
    traits_.key_size = std::max(traits_.key_size, theirs.key_size);
    traits_.remote = true;
    traits_.set(Operation::load);
    traits_.set(Operation::count, false);
  }

  const Traits& traits() const override { return traits_; }
  std::unique_ptr<Instance> create(Setting setting, const Seed& seed) override {
    return writer_.create(setting, seed);
  }
  std::unique_ptr<Instance> load(std::string_view bytes, const Seed& seed) override {
    std::unique_ptr<Instance> filter = reader_.load(bytes, seed);
    ++(filter ? loaded : refused);
    skip_unless(filter != nullptr, "the file was refused", Reason::refused);
    return filter;
  }

  bool is_written_by(const Target& target) const { return &writer_ == &target; }

  uint64_t loaded = 0, refused = 0, passed_over = 0;

 private:
  Target &writer_, &reader_;
  Traits traits_;
};

// Any history, with keys of every kind; and now and then a large filter.
Script any_file(Context& context, double size) {
  constexpr double kLongestKey = 70'000, kMostCapacity = 10'000'000;
  constexpr uint64_t kKeysOfALargeOne = 2000;
  Random& random = context.random;
  Script script = any_sequence(context, size);
  std::erase_if(script.steps, [](const Step& step) { return step.op == Step::reload; });
  Step last = any_insert(random, random.one_in(2) ? script.setting.capacity : 0);
  last.keys = {any_key(random), any_wide_text(random),
               random.bytes(any_count(random, kLongestKey * size))};
  if (random.one_in(10) || size == 1) {
    const uint64_t capacity = size == 1 ? kMostCapacity : any_count(random, kMostCapacity / 4);
    script = {nearest_setting(context, {capacity, untidy_rate(random)}), random.next()};
    last.count = std::min(capacity, kKeysOfALargeOne);
  }
  script.steps.insert(script.steps.end(), {last, {Step::reload}});
  return script;
}

// A reader that finds every key may still say yes to too much. The writer is the control.
Outcome keeps_the_rate(Context& context) {
  const Setting setting = nearest_setting(context, kTypicalSetting);
  return context.attempt([&] {
    context.note_case(spell(setting) + ", fill it with any keys, save it, and load that");
    SampleFilter filter = SampleFilter(context, setting).fill();
    const RateTest test{std::max(filter.promise(), setting.rate), context.alpha / 2};
    const Ask ask = [&](uint64_t queries) { return filter.ask_ordinary(queries); };
    const RateResult before = judge_instance(test, ask);
    filter.load(filter.filter().saved());
    const RateResult after = judge_instance(test, ask);
    const bool has_risen = after.decision == Decision::broken &&
                           before.decision == Decision::kept &&
                           after.rate() > kMargin * before.rate();
    return has_risen ? outcome_of(after, "once it is loaded") : Outcome();
  });
}

// `direction` heads each case.
Outcome cross(Context& context, Target& other, Crossing& crossing, const std::string& direction) {
  const int cases = context.deep ? 3000 : 300;
  Context crossed{crossing, Random(context.random.next()), context.supervisor, context.alpha};
  ScriptSearch search(crossed);
  for (int i = 0; i < cases && !search.nothing_left_to_find(); ++i) {
    const Script script = any_file(crossed, 1.0 * i / (cases - 1));
    // What the other version gets wrong by itself is no fault of this one.
    const Outcome alone = crossed.attempt([&] {
      Script its_part = script;
      if (crossing.is_written_by(other)) its_part.steps.pop_back();
      Effects effects;
      run_script(other, its_part, effects);
      return Outcome();
    });
    if (alone.status != Status::fail) search.test(script);
    crossing.passed_over += alone.status == Status::fail ? 1 : 0;
  }
  Outcome outcome = search.result("");
  if (outcome.status != Status::fail && crossing.passed_over > crossing.loaded + crossing.refused) {
    return skipped(Reason::power, fmt::format("the other version fails most cases by itself, of "
                                              "those {}: audit it, or leave out its load",
                                              direction));
  }
  if (outcome.status == Status::pass) outcome = keeps_the_rate(crossed);
  for (Failure& failure : outcome.failures) {
    failure.example.insert(0, direction + ":\n");
    if (failure.basis == Basis::reduced && !failure.conditions.contains(Condition::save)) continue;
    failure.reduce_to(failure.conditions | Conditions{Condition::save, Condition::other_version},
                      failure.circumstances);
  }
  return outcome;
}

}  // namespace

Outcome exchange_saved_filters(Context& context) {
  skip_unless(context.open_other_version != nullptr, "needs --against");
  const std::unique_ptr<Target> other = context.open_other_version();
  const Traits &ours = context.traits(), &theirs = other->traits();
  skip_unless(ours.key_size == theirs.key_size || (ours.key_size * theirs.key_size == 0 &&
                                                   !ours.takes_text() && !theirs.takes_text()),
              "the two take different keys", Reason::refused);
  Outcomes outcomes(context);
  std::vector<std::string> summaries;
  for (const bool we_write : {false, true}) {
    Target &writer = we_write ? context.target : *other,
           &reader = we_write ? *other : context.target;
    if (!writer.traits().has(Operation::save) || !reader.traits().has(Operation::load)) continue;
    const std::string direction = we_write ? "saved by the target, and loaded by the other"
                                           : "saved by the other, and loaded by the target";
    Crossing crossing(writer, reader);
    const Outcome outcome = cross(context, *other, crossing, direction);
    if (outcome.status == Status::fail || leaves_a_gap(outcome.reason)) outcomes.add(outcome);
    if (crossing.loaded + crossing.refused == 0) continue;
    summaries.push_back(fmt::format("{} read {} and refused {}",
                                    we_write ? "the other" : "the target",
                                    counted(crossing.loaded, "file"), grouped(crossing.refused)));
    if (crossing.passed_over == 0) continue;
    summaries.back() += fmt::format(", with {} passed over", grouped(crossing.passed_over));
  }
  outcomes.add(summaries.empty()
                   ? skipped(Reason::refused,
                             "no file could be tried: one side must save, and the other load")
                   : passed(fmt::to_string(fmt::join(summaries, "; "))));
  return outcomes.result();
}

}  // namespace wilt
