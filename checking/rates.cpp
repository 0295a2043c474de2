#include "wilt/checking/rates.h"

#include <algorithm>

#include "wilt/base/text.h"
#include "wilt/checking/statistics/ideal_filter.h"

namespace wilt {

Sample Trial::ask(uint64_t queries) {
  queries = std::min(queries, absent_left);
  absent_left -= queries;
  return {subject.hits(absent, queries), queries};
}

Trial start_trial(Context& context, Setting setting, uint64_t count) {
  Trial trial{Subject(context.target, setting, context.random.seed()),
              KeyStream(context.target.traits(), context.random)};
  trial.subject.add(trial.absent, count);
  return trial;
}

Trial full_trial(Context& context, Setting setting) {
  Trial trial = start_trial(context, setting, setting.capacity);
  trial.subject.seal();
  return trial;
}

uint64_t fill_and_verify(Context& context, Setting setting) {
  context.trying(fmt::format("fill a filter for {}", describe(setting)));
  Trial trial = start_trial(context, setting, 0);
  const KeyStream keys = trial.absent;
  const uint64_t stored = trial.subject.add(trial.absent, setting.capacity);
  trial.subject.seal();
  trial.subject.require_held(keys, stored);
  return stored;
}

RateResult judge_setting(Context& context, Setting setting, double alpha, const TrialMaker& make) {
  context.trying(fmt::format("measure a filter for {}", describe(setting)));
  Trial first = make(context, setting);
  RateTest test{first.subject.promise(), alpha};
  if (setting.capacity < kTinyCapacity)
    test.promise = textbook_rate({setting.capacity, test.promise});
  // 3,000 expected hits tell 1.4 times the promise from 1.25 times; they are taken when cheap.
  const bool one = is_concentrated({setting.capacity, test.promise});
  test.least_queries = std::min(3000 / test.promise, one ? 300'000.0 : 100'000.0);
  // A pass takes about 16 / promise queries of one instance, or 60 / promise over many. Where
  // that is out of reach, a short test can still show a gross failure.
  if (context.deep) test.most_queries *= 10;
  if ((one ? 40 : 150) / test.promise > test.most_queries) test.most_queries = 2'000'000;
  test.most_instances =
      std::clamp<uint64_t>(20'000'000 / (setting.capacity + 1), 150, test.most_instances);

  if (one) return judge_instance(test, [&](uint64_t queries) { return first.ask(queries); });
  return judge_mean(test, [&](uint64_t queries) { return make(context, setting).ask(queries); });
}

bool Verdicts::add(const std::string& where, const RateResult& result, const std::string& example) {
  const std::string counts = fmt::format(
      "{} of {} absent keys got yes, over {} filter{}", grouped(result.hits),
      grouped(result.queries), grouped(result.instances), result.instances == 1 ? "" : "s");
  if (result.verdict == Verdict::broken) {
    failure_ = {Status::fail, fmt::format("{}, {}", result.summary(), where),
                example.empty() ? counts : counts + '\n' + example};
  } else if (result.verdict == Verdict::undecided) {
    undecided_ = fmt::format("too little power {}: {}, against a promise of {}", where, counts,
                             percent(result.promise));
  } else if (kept_++ == 0 || result.rate() * worst_.promise > worst_.rate() * result.promise) {
    worst_ = result;
  }
  return result.verdict == Verdict::broken;
}

Outcome Verdicts::outcome() const {
  if (failure_.status == Status::fail) return failure_;
  if (!undecided_.empty()) return {Status::skipped, undecided_};
  if (kept_ == 0)
    return {Status::skipped, "the target takes none of this check's settings or keys"};
  if (kept_ == 1) return {Status::pass, worst_.summary()};
  return {Status::pass, fmt::format("{} tests; at worst {}", kept_, worst_.summary())};
}

Outcome judge_settings(Context& context, const std::vector<Setting>& settings,
                       const TrialMaker& make) {
  Verdicts verdicts;
  std::vector<Setting> judged;
  for (const Setting wanted : settings) {
    const Setting setting = nearest_setting(context, wanted);
    // A stand-in of another size belongs to another check.
    if (settings.size() > 1 && setting.capacity > 10 * wanted.capacity) continue;
    if (std::find(judged.begin(), judged.end(), setting) != judged.end()) continue;
    judged.push_back(setting);
    const RateResult result =
        judge_setting(context, setting, context.alpha / settings.size(), make);
    if (verdicts.add(fmt::format("at a capacity of {}", grouped(setting.capacity)), result,
                     fmt::format("each from create({}, {})", setting.capacity, setting.rate))) {
      break;
    }
  }
  return verdicts.outcome();
}

}  // namespace wilt
