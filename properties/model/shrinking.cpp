#include "wilt/properties/model/shrinking.h"

#include <malloc.h>
#include <rapidcheck/Shrinkable.h>
#include <rapidcheck/seq/Create.h>
#include <rapidcheck/seq/Transform.h>
#include <rapidcheck/shrink/Shrink.h>
#include <rapidcheck/shrinkable/Create.h>
#include <rapidcheck/shrinkable/Operations.h>

#include "wilt/base/clock.h"
#include "wilt/base/text.h"
#include "wilt/properties/model/guard_pages.h"

namespace wilt {
namespace {

// Shrinking stops after this many inserts, about a second's worth, or this many attempts.
constexpr uint64_t kShrinkingInserts = 5'000'000;
constexpr uint64_t kShrinkingAttempts = 5000;

// Copies of `whole` with one part replaced by each of `parts`.
template <class Whole, class Part>
rc::Seq<Whole> with(const Whole& whole, Part Whole::*member, rc::Seq<Part> parts) {
  return rc::seq::map(std::move(parts), [=](Part part) {
    Whole copy = whole;
    copy.*member = std::move(part);
    return copy;
  });
}

template <class T>
rc::Seq<std::vector<T>> fewer_or_smaller(const std::vector<T>& list,
                                         rc::Seq<T> (*smaller)(const T&)) {
  return rc::seq::concat(rc::seq::take(200, rc::shrink::removeChunks(list)),
                         rc::shrink::eachElement(list, smaller));
}

rc::Seq<std::string> smaller_keys(const std::string& key) {
  const std::string plain(key.size(), 'a');
  return rc::seq::concat(rc::seq::map(rc::shrink::towards<size_t>(key.size(), 0),
                                      [key](size_t size) { return key.substr(0, size); }),
                         key == plain ? rc::Seq<std::string>() : rc::seq::just(plain));
}

// A few random keys are written out, so that they can be read and shrunk.
rc::Seq<Step> spelt_out(Step step) {
  if (step.count == 0 || step.count > 4 || step.op == Step::remove) return {};
  const KeyList keys = keys_of(step, 0);
  for (size_t i = step.keys.size(); i < keys.size(); ++i) step.keys.emplace_back(keys[i]);
  step.count = 0;
  return rc::seq::just(step);
}

rc::Seq<Step> smaller_steps(const Step& step) {
  return rc::seq::concat(with(step, &Step::count, rc::shrink::towards<uint64_t>(step.count, 0)),
                         with(step, &Step::times, rc::shrink::towards<uint64_t>(step.times, 1)),
                         with(step, &Step::keys, fewer_or_smaller(step.keys, smaller_keys)),
                         spelt_out(step));
}

rc::Seq<Script> smaller_scripts(const Script& script) {
  const Setting setting = script.setting;
  const auto capacities =
      rc::shrink::towards(setting.capacity, std::min<uint64_t>(setting.capacity, 1));
  return rc::seq::concat(
      with(script, &Script::steps, fewer_or_smaller(script.steps, smaller_steps)),
      with(script, &Script::setting, with(setting, &Setting::capacity, capacities)));
}

uint64_t inserts_in(const Script& script) {
  uint64_t total = 0;
  for (const Step& step : script.steps) total += (step.keys.size() + step.count) * step.times;
  return total;
}

}  // namespace

std::optional<Outcome> try_script(Context& context, Target& target, const Script& script,
                                  Tally& tally) {
  std::optional<Outcome> failure;
  const auto fails = [&](const Script& candidate) {
    const std::string description = describe(candidate);
    context.trying(description);
    try {
      tally += run_script(target, candidate);
      return false;
    } catch (const Violation& violation) {
      failure = Outcome{Status::fail, violation.what(), description};
      return true;
    }
  };
  const double start = seconds_now();
  if (!fails(script)) return std::nullopt;
  // Such as a server that stalled: each further attempt would cost as much.
  if (seconds_now() - start > 5) return failure;

  uint64_t inserts = 0, attempts = 0;
  try {
    rc::shrinkable::findLocalMin(
        rc::shrinkable::shrinkRecur(script, &smaller_scripts), [&](const Script& candidate) {
          inserts += inserts_in(candidate);
          skip_unless(inserts < kShrinkingInserts && ++attempts < kShrinkingAttempts, "");
          return fails(candidate);
        });
  } catch (const Skip&) {  // out of effort or time: the smallest failure so far stands
  }
  return failure;
}

Outcome search_scripts(Context& context, int cases, const ScriptMaker& make,
                       uint64_t Tally::*shown) {
  // Fresh and freed heap memory then holds junk, so that a filter that reads it goes wrong.
  mallopt(M_PERTURB, 0x5a);
  const std::unique_ptr<Target> target = guarded(context.target);
  if (context.deep) cases *= 10;
  Tally tally;
  for (int i = 0; i < cases; ++i) {
    const Script script = make(context, static_cast<double>(i) / (cases - 1));
    if (auto failure = try_script(context, *target, script, tally)) return *failure;
  }
  skip_unless(tally.*shown > 0, "the target declined every attempt");
  return {Status::pass, fmt::format("{} cases, {} keys", grouped(cases), grouped(tally.stored))};
}

}  // namespace wilt
